package io.github.redisscripts.internal.contract;

import io.github.redisscripts.internal.contract.types.Property;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One {@code @Key}.
 *
 * @param template as written, with {@code ${...}} unresolved
 * @param segments the template's parts, with {@code ${...}} resolved
 * @param spread the collection or array that gives one key for each of its elements
 * @param serializer the {@code RedisSerializer} bean that writes the whole key, if there is one
 */
public record KeySpec(
        @Nullable String name,
        String template,
        List<Segment> segments,
        @Nullable Placeholder spread,
        @Nullable String serializer)
        implements Entry {

    @Override
    public boolean spreads() {
        return spread != null;
    }

    public Stream<Placeholder> placeholders() {
        return segments.stream().filter(Placeholder.class::isInstance).map(Placeholder.class::cast);
    }

    /** Each placeholder as a key of its own, whose template is its path. */
    public Stream<KeySpec> parts() {
        // A value that is the whole key may have no text form, so it keeps the key's serializer.
        String bean = segments.size() == 1 ? serializer : null;
        return placeholders().map(value -> new KeySpec(null, value.path(), List.of(value), value.elementOf(), bean));
    }

    /** The part of the template that decides the slot: its first hash tag, or all of it if that is missing or empty. */
    public String hashedPart() {
        StringBuilder text = new StringBuilder();
        for (Segment segment : segments) {
            text.append(
                    segment instanceof Literal literal ? literal.text() : "<" + ((Placeholder) segment).path() + ">");
        }
        int open = text.indexOf("{");
        int close = open < 0 ? -1 : text.indexOf("}", open);
        return close > open + 1 ? text.substring(open + 1, close) : text.toString();
    }

    /** A part of a key template. */
    public sealed interface Segment {}

    /** Fixed text. */
    public record Literal(String text) implements Segment {}

    /**
     * The value of an input, or of an element of the spread, or of a property of either.
     *
     * @param path as written, such as {@code order.id}
     * @param elementOf the collection from whose element the properties start; null when they start from the input
     * @param properties what leads from there to the value
     */
    public record Placeholder(
            String path, CallInput input, @Nullable Placeholder elementOf, List<Property> properties)
            implements Segment {

        public boolean ofElement() {
            return elementOf != null;
        }

        /** The type that the properties start from. */
        public ValueType start() {
            return elementOf != null ? elementOf.type().element() : input.type();
        }

        /** The type of the start, and then of each property. */
        public Stream<ValueType> types() {
            return Stream.concat(Stream.of(start()), properties.stream().map(Property::type));
        }

        /** The type of the value. */
        public ValueType type() {
            return properties.isEmpty()
                    ? start()
                    : properties.get(properties.size() - 1).type();
        }

        /** How messages name it. */
        public String label() {
            boolean whole = path.equals(input.name()) || (properties.isEmpty() && elementOf == null);
            boolean element = elementOf != null && elementOf.properties().isEmpty();
            String property = whole || (element && properties.isEmpty()) ? "" : "<" + path + "> of ";
            return property + (element ? "an element of " : "") + input.label();
        }
    }
}
