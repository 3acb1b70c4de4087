package io.github.redisscripts.contract;

import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/**
 * One {@code @Key}.
 *
 * @param template as written, with {@code ${...}} unresolved
 * @param segments the template's parts, with {@code ${...}} resolved
 * @param spread the collection or array that gives one key for each of its elements
 */
public record KeySpec(
        @Nullable String name,
        String template,
        List<Segment> segments,
        @Nullable Input spread) implements Entry {

    @Override
    public boolean spreads() {
        return spread != null;
    }

    /** A part of a key template. */
    public sealed interface Segment {}

    /** Fixed text. */
    public record Literal(String text) implements Segment {}

    /**
     * The value of a parameter, or of an element of the spread, or of a property of either.
     *
     * @param path as written, such as {@code order.id}
     * @param getters what leads from the parameter or element to the value
     * @param type the type of the value
     */
    public record Placeholder(String path, Input input, List<Method> getters, ResolvableType type) implements Segment {}
}
