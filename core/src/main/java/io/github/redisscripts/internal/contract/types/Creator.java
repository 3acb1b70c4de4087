package io.github.redisscripts.internal.contract.types;

import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.util.ReflectionUtils;

/** A constructor of a record, a Kotlin class or an exception. */
public record Creator(Class<?> type, List<Parameter> parameters, Factory factory) {

    /** Stands for the default value of a parameter that has one. */
    public static final Object DEFAULT = new Object();

    /** The constructors that are visible wherever the class is, in a stable order. */
    public static List<Creator> allOf(Class<?> type) {
        if (Modifier.isAbstract(type.getModifiers())) {
            return List.of();
        }
        if (TypeUse.isKotlin(type)) {
            return KotlinClasses.constructorsOf(type);
        }
        return Stream.of(type.getDeclaredConstructors())
                .filter(constructor ->
                        !Modifier.isPrivate(constructor.getModifiers()) || Modifier.isPrivate(type.getModifiers()))
                .sorted(Comparator.comparing(Constructor::toString))
                .map(constructor -> of(
                        constructor,
                        Stream.of(constructor.getParameters())
                                .map(Creator::parameter)
                                .toList()))
                .toList();
    }

    static Creator of(Constructor<?> constructor, List<Parameter> parameters) {
        return new Creator(constructor.getDeclaringClass(), parameters, values -> {
            ReflectionUtils.makeAccessible(constructor);
            return constructor.newInstance(values);
        });
    }

    private static Parameter parameter(java.lang.reflect.Parameter parameter) {
        TypeUse type = TypeUse.of(
                        ResolvableType.forMethodParameter(MethodParameter.forParameter(parameter)),
                        parameter.getAnnotatedType(),
                        Map.of())
                .with(FormatAnnotations.of(parameter.getAnnotations()), TypeUse.isNullable(parameter.getAnnotations()));
        return new Parameter(parameter.getName(), ValueType.of(type), false);
    }

    /**
     * How well this creator suits fields with these names; higher is better. The number of fields that it takes matters
     * most, then the number of required parameters without a field, and then the number of optional parameters without
     * a field.
     */
    public long fit(Predicate<String> given) {
        return parameters.stream()
                .mapToLong(parameter -> {
                    if (given.test(parameter.name())) {
                        return 1 << 20;
                    }
                    return parameter.isRequired() ? -(1 << 10) : -1;
                })
                .sum();
    }

    public record Parameter(String name, ValueType type, boolean hasDefault) {

        /** Whether a reply must have a value for it. */
        public boolean isRequired() {
            return !hasDefault && !type.mayBeMissing();
        }
    }

    public interface Factory {

        /** Throws {@code InvocationTargetException} when the constructor refuses the values. */
        Object create(@Nullable Object[] values) throws ReflectiveOperationException;
    }
}
