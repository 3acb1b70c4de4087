package io.github.redisscripts.internal.definition;

import io.github.redisscripts.internal.check.Problem;
import io.github.redisscripts.internal.codec.Conversions;
import io.github.redisscripts.internal.codec.JsonFormat;
import io.github.redisscripts.internal.codec.TextForms;
import io.github.redisscripts.internal.contract.KeySpec;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/**
 * Finds the conversions that would not do what a method's author expects.
 *
 * @param results the types of all the parts of the method's result
 */
record ConversionCheck(MethodContract contract, List<ValueType> results, Conversions conversions) {

    private static final String UNUSED_CONVERTER = "unused-converter";

    /** Reports a result that would fail only after the script has run. */
    void checkResults(Class<?> owner, Consumer<String> problems) {
        Method method = contract.method();
        Type written = KotlinDetector.isSuspendingFunction(method)
                ? method.getGenericParameterTypes()[method.getParameterCount() - 1]
                : method.getGenericReturnType();
        // A serializer chooses the class by itself.
        if (hasVariable(written, owner) && results.stream().allMatch(result -> result.serializer() == null)) {
            problems.accept(
                    "The result has a type variable, so its class is not known when a reply is read. Declare a "
                            + "method for each type. For a generic interface, move @RedisScript to one that extends it with the type.");
        }
        for (ValueType result : results) {
            JsonFormat json = result.json() ? conversions.json() : null;
            if (json != null) {
                json.checkCreatable(result.type(), problems);
            }
        }
    }

    private static boolean hasVariable(Type type, Class<?> owner) {
        if (type instanceof TypeVariable<?> variable) {
            // A type variable of a parent interface stands for the type argument that the child interface gives.
            return !(variable.getGenericDeclaration() instanceof Class<?> parent
                            && ResolvableType.forClass(owner).as(parent).getType() instanceof ParameterizedType written)
                    || hasVariable(
                            written.getActualTypeArguments()[
                                    List.of(parent.getTypeParameters()).indexOf(variable)],
                            owner);
        }
        Stream<Type> parts = Stream.empty();
        if (type instanceof ParameterizedType generic) {
            parts = Stream.of(generic.getActualTypeArguments());
        } else if (type instanceof WildcardType wildcard) {
            parts = Stream.concat(Stream.of(wildcard.getUpperBounds()), Stream.of(wildcard.getLowerBounds()));
        } else if (type instanceof GenericArrayType array) {
            parts = Stream.of(array.getGenericComponentType());
        }
        return parts.anyMatch(part -> hasVariable(part, owner));
    }

    /** Reports each converter for a type with a built-in text form. The problem names the bean, so it is shown once. */
    List<Problem> unusedConverters(Problem.Level level) {
        if (contract.unchecked().contains(UNUSED_CONVERTER)) {
            return List.of();
        }
        Stream<ValueType> written = Stream.concat(
                contract.keys().stream()
                        .filter(key -> key.serializer() == null)
                        .flatMap(KeySpec::placeholders)
                        .map(KeySpec.Placeholder::type),
                contract.arguments().stream()
                        .flatMap(argument -> argument.shape().values())
                        .filter(value -> value.unit() == null)
                        .map(value -> value.type()));
        List<Problem> problems = new ArrayList<>();
        withOwnText(written)
                .forEach(type -> Stream.concat(Stream.of(type), ClassUtils.getAllInterfacesForClassAsSet(type).stream())
                        .flatMap(source -> conversions.converterNames(source, String.class).stream())
                        .forEach(bean -> problems.add(unused(level, bean, type))));
        withOwnText(results.stream())
                .forEach(type -> conversions
                        .converterNames(String.class, type)
                        .forEach(bean -> problems.add(unused(level, bean, type))));
        return problems.stream().distinct().toList();
    }

    private static Stream<Class<?>> withOwnText(Stream<ValueType> types) {
        return types.filter(type -> !type.isDocument() && type.unit() == null && !type.is(String.class))
                .<Class<?>>map(type -> type.boxed())
                .filter(type -> TextForms.writer(type) != null);
    }

    private static Problem unused(Problem.Level level, String bean, Class<?> type) {
        return new Problem(
                level,
                UNUSED_CONVERTER,
                bean,
                null,
                "Scripts do not use this Converter, because " + type.getSimpleName() + " has a text form of its own. "
                        + "To use it, convert in a default method and declare a String. If it is meant for something else, add "
                        + "@RedisScript(unchecked = \"" + UNUSED_CONVERTER + "\").");
    }
}
