package io.github.redisscripts.autoconfigure;

import io.github.redisscripts.internal.codec.ConversionSource;
import io.github.redisscripts.internal.codec.JsonFormat;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.converter.Converter;
import org.springframework.data.redis.serializer.RedisSerializer;

/**
 * Finds converters, serializers, suppliers and the JSON mapper among the application's beans. It creates only those
 * that are asked for.
 */
record BeanConversions(ConfigurableListableBeanFactory beans) implements ConversionSource {

    @Override
    public @Nullable Converter<?, ?> converter(ResolvableType from, ResolvableType to) {
        return beans.<Converter<?, ?>>getBeanProvider(ResolvableType.forClassWithGenerics(Converter.class, from, to))
                .getIfAvailable();
    }

    @Override
    public List<String> converterNames(Class<?> from, Class<?> to) {
        return List.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(
                beans, ResolvableType.forClassWithGenerics(Converter.class, from, to)));
    }

    @Override
    public @Nullable RedisSerializer<?> serializer(String name) {
        return has(name, RedisSerializer.class) ? beans.getBean(name, RedisSerializer.class) : null;
    }

    @Override
    public @Nullable TypedSupplier supplier(String name) {
        // The bean is looked up at each call, because it may be scoped to a request.
        return has(name, Supplier.class)
                ? new TypedSupplier(
                        suppliedType(name),
                        () -> beans.getBean(name, Supplier.class).get())
                : null;
    }

    @Override
    public @Nullable JsonFormat json(@Nullable ClassLoader classLoader) {
        return JsonFormat.of(beans, classLoader);
    }

    /**
     * Only the bean definition knows the type argument of a lambda. For a scoped proxy, that is the definition of its
     * target.
     */
    private ResolvableType suppliedType(String name) {
        Stream<ResolvableType> declared = Stream.of(ScopedProxyUtils.getTargetBeanName(name), name)
                .filter(beans::containsBeanDefinition)
                .map(definition -> beans.getMergedBeanDefinition(definition).getResolvableType());
        return Stream.concat(declared, Stream.of(ResolvableType.forClass(beans.getType(name))))
                .map(type -> type.as(Supplier.class).getGeneric(0))
                .filter(supplied -> supplied.toClass() != Object.class)
                .findFirst()
                .orElse(ResolvableType.forClass(Object.class));
    }

    private boolean has(String name, Class<?> type) {
        return beans.containsBean(name) && beans.isTypeMatch(name, type);
    }
}
