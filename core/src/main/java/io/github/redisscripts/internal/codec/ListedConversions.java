package io.github.redisscripts.internal.codec;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.converter.Converter;
import org.springframework.data.redis.serializer.RedisSerializer;

/** Converters, serializers and suppliers that are given one by one, with no container. */
public class ListedConversions implements ConversionSource {

    private final List<Entry> entries;
    private final @Nullable Object jsonMapper;

    /** A named instance. Its type has the type arguments, which the class of a lambda does not show. */
    public record Entry(String name, ResolvableType type, Object instance) {}

    /** If several entries fit, the first is used. */
    public ListedConversions(List<Entry> entries, @Nullable Object jsonMapper) {
        this.entries = List.copyOf(entries);
        this.jsonMapper = jsonMapper;
    }

    @Override
    public @Nullable Converter<?, ?> converter(ResolvableType from, ResolvableType to) {
        return (Converter<?, ?>) ofType(ResolvableType.forClassWithGenerics(Converter.class, from, to))
                .map(Entry::instance)
                .findFirst()
                .orElse(null);
    }

    @Override
    public List<String> converterNames(Class<?> from, Class<?> to) {
        return ofType(ResolvableType.forClassWithGenerics(Converter.class, from, to))
                .map(Entry::name)
                .toList();
    }

    @Override
    public @Nullable RedisSerializer<?> serializer(String name) {
        return (RedisSerializer<?>)
                named(name, RedisSerializer.class).map(Entry::instance).orElse(null);
    }

    @Override
    public @Nullable TypedSupplier supplier(String name) {
        return named(name, Supplier.class)
                .map(entry -> new TypedSupplier(
                        entry.type().as(Supplier.class).getGeneric(0), (Supplier<?>) entry.instance()))
                .orElse(null);
    }

    @Override
    public @Nullable JsonFormat json(@Nullable ClassLoader classLoader) {
        return JsonFormat.ofMapper(jsonMapper, classLoader);
    }

    private Stream<Entry> ofType(ResolvableType wanted) {
        return entries.stream().filter(entry -> wanted.isAssignableFromResolvedPart(entry.type()));
    }

    private Optional<Entry> named(String name, Class<?> kind) {
        return entries.stream()
                .filter(entry -> entry.name().equals(name) && kind.isInstance(entry.instance()))
                .findFirst();
    }
}
