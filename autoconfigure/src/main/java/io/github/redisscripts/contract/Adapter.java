package io.github.redisscripts.contract;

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
public record Adapter(
        UnaryOperator<@Nullable Object> toJava, UnaryOperator<@Nullable Object> fromJava, List<Class<?>> classes) {

    Adapter(UnaryOperator<@Nullable Object> toJava, UnaryOperator<@Nullable Object> fromJava) {
        this(toJava, fromJava, List.of());
    }

    /** Chains two adapters: the Java value of this one is the Kotlin value of the next. */
    Adapter then(@Nullable Adapter next) {
        return next == null
                ? this
                : new Adapter(
                        value -> next.toJava.apply(toJava.apply(value)),
                        value -> fromJava.apply(next.fromJava.apply(value)),
                        Stream.concat(classes.stream(), next.classes.stream()).toList());
    }

    /** The same, but null stays null. */
    Adapter orNull() {
        return new Adapter(
                value -> value == null ? null : toJava.apply(value),
                value -> value == null ? null : fromJava.apply(value),
                classes);
    }

    Adapter reversed() {
        return new Adapter(fromJava, toJava, classes);
    }

    Adapter calling(Class<?> type) {
        return new Adapter(toJava, fromJava, List.of(type));
    }
}
