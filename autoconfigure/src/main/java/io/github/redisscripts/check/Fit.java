package io.github.redisscripts.check;

import io.github.redisscripts.contract.ValueType;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Why a Java type cannot take a kind of reply. Each answer is null where it can, or where a converter might. */
final class Fit {

    private static final Set<Class<?>> WHOLE =
            Set.of(Long.class, Integer.class, Short.class, Byte.class, BigInteger.class);

    private static final Set<Class<?>> COLLECTIONS =
            Set.of(List.class, Set.class, Collection.class, Iterable.class, Map.class);

    private Fit() {}

    static @Nullable String nothing(ValueType type) {
        return type.mayBeMissing() || type.is(Boolean.class)
                ? null
                : "This arrives as nil, which " + type + " cannot take. Declare it Optional or @Nullable.";
    }

    static @Nullable String array(ValueType type) {
        Class<?> raw = ClassUtils.resolvePrimitiveIfNecessary(type.raw());
        boolean scalar = WHOLE.contains(raw)
                || type.isFractional()
                || raw == Boolean.class
                || raw == String.class
                || raw == byte[].class;
        if (type.json() && !type.is(Optional.class)) {
            return "JSON travels as a string, and this is an array. Return cjson.encode(...).";
        }
        return scalar ? "This is an array, which " + type + " cannot take. Declare a record or a List." : null;
    }

    /** The constant is a {@code Long} or a {@code String}. */
    static @Nullable String scalar(ValueType type, Object constant) {
        Class<?> raw = ClassUtils.resolvePrimitiveIfNecessary(type.raw());
        if (type.json()) {
            return null;
        }
        if (COLLECTIONS.contains(raw) || (raw.isArray() && raw != byte[].class)) {
            return type + " needs an array. Return a table, or give this value a meaning with @OnStatus.";
        }
        if (raw == Boolean.class && !Set.of("0", "1", "OK").contains(constant.toString())) {
            return "A boolean is 1, true or 'OK', or else 0, false or nil. Declare a @Status enum, or an @OnStatus.";
        }
        if (type.isFractional() && constant instanceof Long) {
            return type + " takes no integer, since Redis may have cut a fraction from it. Return a string.";
        }
        boolean number = WHOLE.contains(raw) || type.isFractional();
        return number && constant instanceof String text && !text.matches("(?is).*(\\d|inf|nan).*")
                ? "This is not a number, so " + type + " cannot take it. Give it a meaning with @OnStatus(text = ...)."
                : null;
    }
}
