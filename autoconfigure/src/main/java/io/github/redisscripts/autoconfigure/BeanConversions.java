package io.github.redisscripts.autoconfigure;

import io.github.redisscripts.codec.Conversions;
import io.github.redisscripts.codec.JsonFormat;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.converter.Converter;
import tools.jackson.databind.json.JsonMapper;

/** The application's {@code Converter} beans and JSON mapper. Only those that a method needs are created. */
final class BeanConversions implements Conversions {

    private static final ResolvableType TEXT = ResolvableType.forClass(String.class);

    private final BeanFactory beans;
    private final boolean jackson;

    BeanConversions(BeanFactory beans, @Nullable ClassLoader classLoader) {
        this.beans = beans;
        this.jackson = Conversions.hasJackson(classLoader);
    }

    @Override
    public @Nullable Function<Object, @Nullable String> writer(ResolvableType type) {
        Converter<Object, @Nullable String> converter = converter(type, TEXT);
        if (converter != null) {
            return converter::convert;
        }
        return Stream.concat(Stream.of(type.getSuperType()), Stream.of(type.getInterfaces()))
                .filter(parent -> parent.toClass() != Object.class)
                .flatMap(parent -> Stream.ofNullable(writer(parent)))
                .findFirst()
                .orElse(null);
    }

    @Override
    public @Nullable Function<String, @Nullable Object> reader(ResolvableType type) {
        Converter<String, @Nullable Object> converter = converter(TEXT, type);
        return converter != null ? converter::convert : null;
    }

    @Override
    public @Nullable JsonFormat json() {
        return jackson ? Jackson.formatOf(beans) : null;
    }

    private <S, T extends @Nullable Object> @Nullable Converter<S, T> converter(
            ResolvableType from, ResolvableType to) {
        return beans.<Converter<S, T>>getBeanProvider(ResolvableType.forClassWithGenerics(Converter.class, from, to))
                .getIfAvailable();
    }

    /** Loaded only where Jackson is. */
    private static final class Jackson {

        static JsonFormat formatOf(BeanFactory beans) {
            JsonMapper mapper = beans.getBeanProvider(JsonMapper.class).getIfAvailable();
            return mapper != null ? new JsonFormat(mapper) : new JsonFormat();
        }
    }
}
