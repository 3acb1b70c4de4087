package io.github.redisscripts.codec.arguments;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.codec.JsonFormat;
import io.github.redisscripts.contract.types.Property;
import io.github.redisscripts.contract.types.ValueType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Conventions;

/** Compares a {@code @Json} object whose class the library cannot look into, by its JSON. */
final class CanonicalJson {

    private CanonicalJson() {}

    static byte[] of(Object value, byte[] document) {
        Object parsed = JsonFormat.parse(document);
        // Only a serializer that is declared around such an object knows what is in it.
        boolean hidden = parsed instanceof Map<?, ?> fields && fields.isEmpty() && !(value instanceof Map);
        return hidden ? value.toString().getBytes(UTF_8) : requireNonNullElse(walk(parsed, value), document);
    }

    /** @param source what the JSON was written from, if that is known. Only it shows whether an array is a set */
    private static byte @Nullable [] walk(@Nullable Object json, @Nullable Object source) {
        List<byte @Nullable []> parts = new ArrayList<>();
        if (json instanceof Map<?, ?> fields) {
            Function<String, @Nullable Object> sources = fieldsOf(source);
            fields.forEach((name, field) -> parts.add(CanonicalBytes.ofEntry(
                    name.toString().getBytes(UTF_8),
                    walk(
                            field,
                            field instanceof Map || field instanceof List ? sources.apply(name.toString()) : null))));
            return tagged('{', CanonicalBytes.ofSet(parts));
        }
        if (json instanceof List<?> elements) {
            Iterator<?> sources =
                    source instanceof Collection<?> collection ? collection.iterator() : Collections.emptyIterator();
            elements.forEach(element -> parts.add(walk(element, sources.hasNext() ? sources.next() : null)));
            return tagged('[', source instanceof Set ? CanonicalBytes.ofSet(parts) : CanonicalBytes.ofList(parts));
        }
        return json == null
                ? null
                : tagged(
                        json instanceof String ? 's' : json instanceof Boolean ? 'b' : 'n',
                        requireNonNull(CanonicalBytes.ofScalar(json.getClass())).apply(json));
    }

    private static Function<String, @Nullable Object> fieldsOf(@Nullable Object source) {
        if (source instanceof Map<?, ?> map) {
            Map<String, @Nullable Object> byText = new HashMap<>();
            map.forEach((key, value) -> byText.put(String.valueOf(key), value));
            return byText::get;
        }
        return name -> {
            Property property = source == null
                    ? null
                    : ValueType.of(source.getClass())
                            .property(Conventions.attributeNameToPropertyName(name.replace('_', '-')));
            return property != null ? property.read(requireNonNull(source)) : null;
        };
    }

    private static byte[] tagged(char kind, byte[] content) {
        return ByteBuffer.allocate(1 + content.length)
                .put((byte) kind)
                .put(content)
                .array();
    }
}
