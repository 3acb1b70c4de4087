package io.github.redisscripts.internal.contract.types;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Converts between a Kotlin value and its Java equivalent, such as a {@code UInt} and a {@code Long}. Both functions
 * may take and return null, and throw a runtime exception for a value that the other type cannot hold.
 *
 * @param classes the classes whose members the functions call by reflection, for AOT hints
 */
public record ValueAdapter(
        UnaryOperator<@Nullable Object> toJava, UnaryOperator<@Nullable Object> fromJava, List<Class<?>> classes) {

    ValueAdapter(UnaryOperator<@Nullable Object> toJava, UnaryOperator<@Nullable Object> fromJava) {
        this(toJava, fromJava, List.of());
    }

    /** Chains two adapters: the Java value of this adapter is the Kotlin value of the next adapter. */
    ValueAdapter then(@Nullable ValueAdapter next) {
        return next == null
                ? this
                : new ValueAdapter(
                        value -> next.toJava.apply(toJava.apply(value)),
                        value -> fromJava.apply(next.fromJava.apply(value)),
                        Stream.concat(classes.stream(), next.classes.stream()).toList());
    }

    /** The same, but null stays null. */
    ValueAdapter orNull() {
        return new ValueAdapter(keepingNull(toJava), keepingNull(fromJava), classes);
    }

    ValueAdapter reversed() {
        return new ValueAdapter(fromJava, toJava, classes);
    }

    ValueAdapter calling(Class<?> type) {
        return new ValueAdapter(toJava, fromJava, List.of(type));
    }

    private static UnaryOperator<@Nullable Object> keepingNull(UnaryOperator<@Nullable Object> function) {
        return value -> value == null ? null : function.apply(value);
    }
}
