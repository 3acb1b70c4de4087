package io.github.redisscripts.internal.codec.arguments;

import io.github.redisscripts.internal.codec.JsonFormat;
import io.github.redisscripts.internal.codec.JsonLibrary;
import io.github.redisscripts.internal.codec.TextForms;
import io.github.redisscripts.internal.codec.ValueAdapters;
import io.github.redisscripts.internal.contract.types.Property;
import io.github.redisscripts.internal.contract.types.RecordType;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the values of a request so that equal values give equal bytes, however they are sent. Sets and maps have no
 * order here, a decimal has no scale, and components count by name. {@link OlderFingerprints} overrides what format 2
 * did otherwise.
 */
class CanonicalForms {

    private static final int MAX_DEPTH = 16;

    final Encoders encoders;
    final IgnoredPaths ignored;
    private final Map<String, Function<Object, byte[]>> byType = new HashMap<>();

    /** @param ignored paths such as {@code order.sentAt} */
    CanonicalForms(Encoders encoders, Set<String> ignored) {
        this.encoders = encoders;
        this.ignored = new IgnoredPaths(ignored);
    }

    /**
     * Null if the type has a part that cannot be written here.
     *
     * @param enclosing the identities of the types that contain this type
     */
    final @Nullable Form of(ValueType declared, String path, Usage outer, List<String> enclosing) {
        if (declared.is(Optional.class)) {
            Form inner = of(declared.argument(0), path, outer, enclosing);
            if (inner == null) {
                return null;
            }
            return value -> value == null ? null : inner.write(((Optional<?>) value).orElse(null));
        }
        Usage usage = outer;
        if (outer == Usage.ARGUMENT && declared.isDocument()) {
            usage = declared.json() ? Usage.JSON : Usage.SERIALIZED;
        }
        ValueType type = usage == Usage.ARGUMENT || usage == Usage.KEY ? encoders.converted(declared) : declared;
        Function<Object, byte[]> writer =
                usage == Usage.JSON ? json(type, path, enclosing) : writer(type, path, usage, outer, enclosing);
        return writer == null
                ? null
                : given -> {
                    Object value = ValueAdapters.toJava(type, given);
                    return value == null ? null : writer.apply(value);
                };
    }

    private @Nullable Function<Object, byte[]> writer(
            ValueType type, String path, Usage usage, Usage outer, List<String> enclosing) {
        // Without the cache, a type would be read once for each path that leads to it.
        String cacheKey = usage + " " + type.identity() + (ignored.hasAnyInside(path) ? " at " + path : "");
        Set<String> unmatchedBefore = ignored.unmatched();
        Function<Object, byte[]> byParts = byType.get(cacheKey);
        if (byParts == null && !mayHideState(type, usage)) {
            byParts = byParts(type, path, usage, enclosing);
        }
        if (byParts != null) {
            byType.put(cacheKey, byParts);
            return byParts;
        }
        ignored.restoreUnmatched(unmatchedBefore);
        Encoder whole = wholeEncoder(type, path, usage, outer);
        return whole == null ? null : value -> finish(whole.encode(value));
    }

    private @Nullable Encoder wholeEncoder(ValueType type, String path, Usage usage, Usage outer) {
        if (usage == Usage.SERIALIZED) {
            // A serializer can write only the whole argument.
            return outer == Usage.ARGUMENT ? encoders.ofArgument(type, null, path) : null;
        }
        return encoders.hasTextForm(type) && !type.is(Object.class) ? encoders.text(type, path) : null;
    }

    /**
     * An application's own collection may have fields beside its elements, which its serializer or converter writes.
     */
    boolean mayHideState(ValueType type, Usage usage) {
        return (Collection.class.isAssignableFrom(type.raw()) || Map.class.isAssignableFrom(type.raw()))
                && !type.raw().getName().startsWith("java.")
                && (usage == Usage.SERIALIZED || encoders.hasTextForm(type));
    }

    final @Nullable Function<Object, byte[]> byParts(ValueType type, String path, Usage usage, List<String> enclosing) {
        if (type.is(byte[].class)) {
            return value -> finish((byte[]) value);
        }
        Function<Object, String> text = TextForms.writer(type.boxed());
        if (text != null) {
            // A document may hold a NaN, which has no text as an argument.
            return value -> value.equals(Double.NaN) || value.equals(Float.NaN)
                    ? scalar("NaN", Object::toString)
                    : scalar(value, text);
        }
        if (enclosing.size() > MAX_DEPTH || enclosing.contains(type.identity())) {
            return null;
        }
        List<String> within =
                Stream.concat(enclosing.stream(), Stream.of(type.identity())).toList();
        if (type.raw().isArray() || Collection.class.isAssignableFrom(type.raw())) {
            return elements(of(type.element(), path, usage, within));
        }
        if (Map.class.isAssignableFrom(type.raw())) {
            return entries(of(type.mapKey(), path + "[]", usage, within), of(type.mapValue(), path, usage, within));
        }
        RecordType record = type.record();
        return record != null ? components(record, path, usage, within) : null;
    }

    byte[] scalar(Object value, Function<Object, String> text) {
        return CanonicalBytes.text(
                'v', value instanceof BigDecimal ? CanonicalBytes.withoutScale(text.apply(value)) : text.apply(value));
    }

    /** The last step of every value that is not text. */
    byte[] finish(byte[] content) {
        return CanonicalBytes.tagged('v', content);
    }

    /** A {@code @Json} value is compared by all that the mapper writes for it, so Jackson's annotations count. */
    @Nullable Function<Object, byte[]> json(ValueType type, String path, List<String> enclosing) {
        JsonFormat format = encoders.jsonFormat();
        if (format == null) {
            ignored.matchAllInside(path);
            return null;
        }
        JsonLibrary.TracingWriter writer = format.tracingWriter(type.type());
        CanonicalJson.Ignored members = ignored.hasAnyInside(path) ? ignored.jsonMembers(type, path, format) : null;
        return value -> CanonicalJson.of(value, writer, members);
    }

    private @Nullable Function<Object, byte[]> elements(@Nullable Form element) {
        return element == null
                ? null
                : collection -> {
                    List<byte @Nullable []> parts = new ArrayList<>();
                    ArgumentWriters.elementsOf(collection).forEach(value -> parts.add(element.write(value)));
                    return finish(collection instanceof Set ? CanonicalBytes.set(parts) : CanonicalBytes.list(parts));
                };
    }

    private @Nullable Function<Object, byte[]> entries(@Nullable Form keys, @Nullable Form values) {
        return keys == null || values == null
                ? null
                : map -> {
                    List<byte @Nullable []> parts = new ArrayList<>();
                    ((Map<?, ?>) map)
                            .forEach((key, value) ->
                                    parts.add(CanonicalBytes.pair(keys.write(key), values.write(value))));
                    return finish(CanonicalBytes.set(parts));
                };
    }

    private @Nullable Function<Object, byte[]> components(
            RecordType record, String path, Usage usage, List<String> enclosing) {
        List<CanonicalField<Object>> fields = new ArrayList<>();
        for (Property component : record.components()) {
            if (!ignored.ignores(path + "." + component.name())) {
                Form form = of(component.type(), path + "." + component.name(), usage, enclosing);
                if (form == null) {
                    return null;
                }
                fields.add(new CanonicalField<>(component.name(), owner -> form.write(component.read(owner))));
            }
        }
        return owner -> finish(CanonicalField.write(fields, owner));
    }

    /** How a value is sent, which decides what can write it if its parts cannot be seen. */
    enum Usage {
        KEY,
        ARGUMENT,
        JSON,
        SERIALIZED
    }

    interface Form {
        /** Null for a value that is absent. */
        byte @Nullable [] write(@Nullable Object value);
    }
}
