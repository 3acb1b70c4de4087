package io.github.redisscripts.contract;

import io.github.redisscripts.Json;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.Nullness;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/**
 * A type that a reply, or a part of one, becomes.
 *
 * @param annotated the type as written, where it is known; it tells {@code List<@Nullable String>} apart
 */
public record ValueType(ResolvableType type, @Nullable AnnotatedType annotated, boolean nullable, boolean json) {

    static ValueType returnedBy(Method method, Class<?> owner, boolean json) {
        return new ValueType(
                ResolvableType.forMethodReturnType(method, owner),
                method.getAnnotatedReturnType(),
                Nullness.forMethodReturnType(method) == Nullness.NULLABLE,
                json);
    }

    public static ValueType of(Parameter parameter) {
        return new ValueType(
                ResolvableType.forMethodParameter(MethodParameter.forParameter(parameter)),
                parameter.getAnnotatedType(),
                Nullness.forParameter(parameter) == Nullness.NULLABLE,
                parameter.isAnnotationPresent(Json.class));
    }

    public static ValueType of(Class<?> type) {
        return new ValueType(ResolvableType.forClass(type), null, false, false);
    }

    public Class<?> raw() {
        return type.toClass();
    }

    public boolean is(Class<?> other) {
        return ClassUtils.resolvePrimitiveIfNecessary(raw()) == other;
    }

    /** Whether a reply may leave this out. */
    public boolean mayBeMissing() {
        return nullable || is(Optional.class) || is(Void.class);
    }

    public boolean isFractional() {
        return is(Double.class) || is(Float.class) || is(BigDecimal.class);
    }

    /** A type argument. {@code @Json} passes on to it, so that it reaches through wrappers. */
    public ValueType argument(int index) {
        AnnotatedType written = annotated instanceof AnnotatedParameterizedType parameterized
                        && index < parameterized.getAnnotatedActualTypeArguments().length
                ? parameterized.getAnnotatedActualTypeArguments()[index]
                : null;
        return inner(type.getGeneric(index), written);
    }

    /** The element type of an array or a collection. */
    public ValueType element() {
        if (!type.isArray()) {
            return argument(0);
        }
        return inner(
                type.getComponentType(),
                annotated instanceof AnnotatedArrayType array ? array.getAnnotatedGenericComponentType() : null);
    }

    /** The type of one of this record's components. */
    public ValueType component(RecordComponent component) {
        return new ValueType(
                ResolvableType.forType(component.getGenericType(), type),
                component.getAnnotatedType(),
                Nullness.forMethodReturnType(component.getAccessor()) == Nullness.NULLABLE,
                component.isAnnotationPresent(Json.class));
    }

    /** A permitted subclass of this sealed interface, with the type arguments that the two share. */
    public ValueType subtype(Class<?> subclass) {
        Type[] passed = Stream.of(subclass.getGenericInterfaces())
                .filter(parent -> parent instanceof ParameterizedType generic && generic.getRawType() == raw())
                .flatMap(parent -> Stream.of(((ParameterizedType) parent).getActualTypeArguments()))
                .toArray(Type[]::new);
        ResolvableType[] arguments = Stream.of(subclass.getTypeParameters())
                .map(variable -> Arrays.asList(passed).indexOf(variable))
                .map(index -> index < 0 ? ResolvableType.forClass(Object.class) : type.getGeneric(index))
                .toArray(ResolvableType[]::new);
        return arguments.length == 0
                ? of(subclass)
                : new ValueType(ResolvableType.forClassWithGenerics(subclass, arguments), null, false, false);
    }

    ValueType orNull() {
        return new ValueType(type, annotated, true, json);
    }

    private ValueType inner(ResolvableType inner, @Nullable AnnotatedType written) {
        return new ValueType(inner, written, written != null && written.isAnnotationPresent(Nullable.class), json);
    }

    @Override
    public String toString() {
        return nameOf(type);
    }

    /** A type as its user wrote it, without packages. */
    public static String nameOf(ResolvableType type) {
        String name = type.toClass().getSimpleName();
        return type.hasGenerics()
                ? Stream.of(type.getGenerics())
                        .map(generic -> generic.toClass().getSimpleName())
                        .collect(Collectors.joining(", ", name + "<", ">"))
                : name;
    }
}
