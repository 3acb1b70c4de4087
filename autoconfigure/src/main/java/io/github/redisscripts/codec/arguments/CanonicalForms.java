package io.github.redisscripts.codec.arguments;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.codec.ValueAdapters;
import io.github.redisscripts.contract.CallInput;
import io.github.redisscripts.contract.Guarantee;
import io.github.redisscripts.contract.MethodContract;
import io.github.redisscripts.contract.types.Property;
import io.github.redisscripts.contract.types.RecordType;
import io.github.redisscripts.contract.types.ValueType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Writes the parameters of a request so that equal values give equal bytes, however they are sent. Sets and maps have no
 * order here, a decimal has no scale, and parameters and components count by name.
 */
final class CanonicalForms {

    private static final int MAX_DEPTH = 16;

    private final Encoders encoders;
    private final Set<String> ignored;
    private final Set<String> unmatched;
    private final Set<String> enclosing = new HashSet<>();

    private CanonicalForms(Encoders encoders, Set<String> ignored) {
        this.encoders = encoders;
        this.ignored = ignored;
        this.unmatched = new LinkedHashSet<>(ignored);
    }

    /** @param keyParts writes what the keys take from an input, for one that has no other form */
    static Function<@Nullable Object[], byte[]> of(
            MethodContract contract,
            Guarantee.CallerId id,
            Encoders encoders,
            Function<CallInput, List<EntryWriter>> keyParts,
            Consumer<String> problems) {
        CanonicalForms forms = new CanonicalForms(encoders, id.ignored());
        List<Field<@Nullable Object[]>> fields = new ArrayList<>();
        for (CallInput input : id.compared()) {
            String name = requireNonNullElse(input.name(), Integer.toString(input.index() + 1));
            if (!forms.ignores(name)) {
                boolean sent = contract.arguments().stream()
                        .anyMatch(argument -> argument.input().equals(input));
                Form form = forms.of(input.type(), name, sent ? Place.ARGUMENT : Place.KEY);
                fields.add(new Field<>(
                        name.getBytes(UTF_8),
                        form != null ? inputs -> form.write(inputs[input.index()]) : written(keyParts.apply(input))));
            }
        }
        forms.unmatched.forEach(
                path -> problems.accept(
                        "@RequestId cannot ignore '" + path + "'. Name a parameter, a"
                                + " component of a record as in \"order.sentAt\", or the bean of a key as in \"@today\". Any other class is compared as a whole."));
        return inputs -> write(fields, inputs);
    }

    private static Function<@Nullable Object[], byte @Nullable []> written(List<EntryWriter> writers) {
        return inputs -> {
            List<byte[]> values = new ArrayList<>();
            writers.forEach(writer -> writer.write(inputs, values, null));
            return CanonicalBytes.ofList(values);
        };
    }

    private boolean ignores(String path) {
        unmatched.remove(path);
        return ignored.contains(path);
    }

    /** Null if the type has a part that cannot be written here. */
    private @Nullable Form of(ValueType declared, String path, Place outer) {
        if (declared.is(Optional.class)) {
            Form inner = of(declared.argument(0), path, outer);
            return inner == null
                    ? null
                    : value -> value == null ? null : inner.write(((Optional<?>) value).orElse(null));
        }
        Place place = outer != Place.ARGUMENT || !declared.isDocument()
                ? outer
                : declared.json() ? Place.JSON : Place.SERIALIZED;
        ValueType type = place == Place.ARGUMENT || place == Place.KEY ? encoders.converted(declared) : declared;
        Set<String> unmatchedBefore = Set.copyOf(unmatched);
        Function<Object, byte[]> present = byParts(type, path, place);
        if (present == null) {
            unmatched.addAll(unmatchedBefore);
            present = asAWhole(type, path, place, outer);
        }
        Function<Object, byte[]> writer = present;
        return writer == null
                ? null
                : given -> {
                    Object value = type.adapter() != null ? ValueAdapters.toJava(type, given) : given;
                    return value == null ? null : writer.apply(value);
                };
    }

    private @Nullable Function<Object, byte[]> byParts(ValueType type, String path, Place place) {
        Function<Object, byte[]> scalar = CanonicalBytes.ofScalar(ClassUtils.resolvePrimitiveIfNecessary(type.raw()));
        if (scalar != null || enclosing.size() > MAX_DEPTH || !enclosing.add(type.identity())) {
            return scalar;
        }
        try {
            if (type.raw().isArray() || Collection.class.isAssignableFrom(type.raw())) {
                return elements(of(type.element(), path, place));
            }
            if (Map.class.isAssignableFrom(type.raw())) {
                return entries(of(type.mapKey(), path + "[]", place), of(type.mapValue(), path, place));
            }
            RecordType record = type.record();
            return record != null ? components(record, path, place) : null;
        } finally {
            enclosing.remove(type.identity());
        }
    }

    private @Nullable Function<Object, byte[]> asAWhole(ValueType type, String path, Place place, Place outer) {
        return switch (place) {
            case JSON -> {
                Encoder json = encoders.json(type, path);
                yield value -> CanonicalJson.of(value, json.encode(value));
            }
            // A serializer can write only the whole document.
            case SERIALIZED -> outer == Place.ARGUMENT ? encoders.ofArgument(type, null, path)::encode : null;
            case ARGUMENT, KEY ->
                encoders.hasTextForm(type) && !type.is(Object.class) ? encoders.text(type, path)::encode : null;
        };
    }

    private static @Nullable Function<Object, byte[]> elements(@Nullable Form element) {
        return element == null
                ? null
                : collection -> {
                    List<byte @Nullable []> parts = new ArrayList<>();
                    ArgumentWriters.elementsOf(collection).forEach(value -> parts.add(element.write(value)));
                    return collection instanceof Set ? CanonicalBytes.ofSet(parts) : CanonicalBytes.ofList(parts);
                };
    }

    private static @Nullable Function<Object, byte[]> entries(@Nullable Form keys, @Nullable Form values) {
        return keys == null || values == null
                ? null
                : map -> {
                    List<byte @Nullable []> parts = new ArrayList<>();
                    ((Map<?, ?>) map)
                            .forEach((key, value) ->
                                    parts.add(CanonicalBytes.ofEntry(keys.write(key), values.write(value))));
                    return CanonicalBytes.ofSet(parts);
                };
    }

    private @Nullable Function<Object, byte[]> components(RecordType record, String path, Place place) {
        List<Field<Object>> fields = new ArrayList<>();
        for (Property component : record.components()) {
            if (!ignores(path + "." + component.name())) {
                Form form = of(component.type(), path + "." + component.name(), place);
                if (form == null) {
                    return null;
                }
                fields.add(new Field<>(component.name().getBytes(UTF_8), owner -> form.write(component.read(owner))));
            }
        }
        return owner -> write(fields, owner);
    }

    /** An absent value is left out, so that an optional parameter or component can be added. */
    private static <T> byte[] write(List<Field<T>> fields, T owner) {
        List<byte @Nullable []> parts = new ArrayList<>(fields.size());
        for (Field<T> field : fields) {
            byte[] value = field.value.apply(owner);
            if (value != null) {
                parts.add(CanonicalBytes.ofEntry(field.name, value));
            }
        }
        return CanonicalBytes.ofSet(parts);
    }

    /** Where a value stands, which decides what can write it if its parts cannot be seen. */
    private enum Place {
        KEY,
        ARGUMENT,
        JSON,
        SERIALIZED
    }

    private interface Form {
        /** Null for a value that is absent. */
        byte @Nullable [] write(@Nullable Object value);
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never written to.
    private record Field<T>(byte[] name, Function<T, byte @Nullable []> value) {}
}
