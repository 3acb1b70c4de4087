package io.github.redisscripts.internal.codec.arguments;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.internal.codec.JsonFormat;
import io.github.redisscripts.internal.codec.TextForms;
import io.github.redisscripts.internal.contract.CallInput;
import io.github.redisscripts.internal.contract.Guarantee.CallerId;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.contract.types.Property;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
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

/**
 * The fingerprints in receipts of formats 1 and 2, exactly as those releases made them. An instance is made only when a
 * call finds such a receipt.
 */
final class OlderFingerprints extends CanonicalForms {

    private final MethodContract contract;
    private final CallerId id;

    OlderFingerprints(MethodContract contract, CallerId id, Encoders encoders) {
        super(encoders, id.ignored());
        this.contract = contract;
        this.id = id;
    }

    /** The hash of the keys and arguments, as format 1 sent them. */
    byte[] formatOne(@Nullable Object[] inputs, List<byte[]> arguments, @Nullable List<Integer> argumentSizes) {
        List<byte[]> sent = new ArrayList<>();
        List<Integer> keySizes = new ArrayList<>();
        Binder.write(Binder.writersOf(id.formatOneKeys(), contract, encoders, problem -> {}), inputs, sent, keySizes);
        int keyCount = sent.size();
        sent.addAll(arguments);
        Binder.addSizes(sent, keySizes.size() > 1 ? keySizes : null, argumentSizes);
        return hash(keyCount, sent);
    }

    /** The hash of the parameters, by their names in Java. */
    byte[] formatTwo(@Nullable Object[] inputs) {
        List<CanonicalField<@Nullable Object[]>> fields = new ArrayList<>();
        for (CallInput input : id.compared()) {
            String name = input.nameOrPosition();
            if (!ignored.ignores(name)) {
                Form form = of(input.type(), name, RequestIdentifier.usageOf(input, contract), List.of());
                fields.add(new CanonicalField<>(
                        name, all -> form != null ? form.write(all[input.index()]) : takenByKeys(input, all)));
            }
        }
        return hash(0, List.of(CanonicalField.write(fields, inputs)));
    }

    private byte[] takenByKeys(CallInput input, @Nullable Object[] inputs) {
        List<byte[]> values = new ArrayList<>();
        Binder.write(
                Binder.writersOf(RequestIdentifier.keyPartsOf(input, id, contract), contract, encoders, problem -> {}),
                inputs,
                values,
                null);
        return CanonicalBytes.list(values);
    }

    private static byte[] hash(int count, List<byte[]> parts) {
        MessageDigest hash = CanonicalBytes.sha256();
        hash.update(ByteBuffer.allocate(Integer.BYTES).putInt(count).array());
        return hash.digest(CanonicalBytes.list(parts));
    }

    @Override
    byte[] scalar(Object value, Function<Object, String> text) {
        return text.apply(value instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : value)
                .getBytes(UTF_8);
    }

    @Override
    boolean mayHideState(ValueType type, Usage usage) {
        return false;
    }

    @Override
    byte[] finish(byte[] content) {
        return content;
    }

    /**
     * Format 2 compared records, collections and built-in types by their parts, and only other classes by their JSON.
     */
    @Override
    Function<Object, byte[]> json(ValueType type, String path, List<String> enclosing) {
        // Built for each value, since records that refer to each other have too many paths to build them all.
        return value -> {
            Function<Object, byte[]> byParts = byParts(type, path, Usage.JSON, enclosing);
            if (byParts != null) {
                return byParts.apply(value);
            }
            byte[] document = encoders.json(type, path).encode(value);
            Object tree = JsonFormat.parse(document);
            boolean empty = tree instanceof Map<?, ?> members && members.isEmpty() && !(value instanceof Map);
            return empty ? value.toString().getBytes(UTF_8) : requireNonNullElse(ofTree(tree, value), document);
        };
    }

    /** @param source what the JSON was written from, if that is known. Only it shows whether an array is a set */
    private byte @Nullable [] ofTree(@Nullable Object json, @Nullable Object source) {
        List<byte @Nullable []> parts = new ArrayList<>();
        if (json instanceof Map<?, ?> members) {
            Function<String, @Nullable Object> sources = propertiesOf(source);
            members.forEach((name, member) -> parts.add(CanonicalBytes.pair(
                    name.toString().getBytes(UTF_8),
                    ofTree(
                            member,
                            member instanceof Map || member instanceof List ? sources.apply(name.toString()) : null))));
            return prefixed('{', CanonicalBytes.set(parts));
        }
        if (json instanceof List<?> elements) {
            Iterator<?> sources =
                    source instanceof Collection<?> collection ? collection.iterator() : Collections.emptyIterator();
            elements.forEach(element -> parts.add(ofTree(element, sources.hasNext() ? sources.next() : null)));
            return prefixed('[', source instanceof Set ? CanonicalBytes.set(parts) : CanonicalBytes.list(parts));
        }
        if (json == null) {
            return null;
        }
        char prefix = 'n';
        if (json instanceof String) {
            prefix = 's';
        } else if (json instanceof Boolean) {
            prefix = 'b';
        }
        return prefixed(prefix, scalar(json, requireNonNull(TextForms.writer(json.getClass()))));
    }

    private static Function<String, @Nullable Object> propertiesOf(@Nullable Object source) {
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

    private static byte[] prefixed(char kind, byte[] content) {
        return ByteBuffer.allocate(1 + content.length)
                .put((byte) kind)
                .put(content)
                .array();
    }
}
