package io.github.redisscripts.codec.arguments;

import io.github.redisscripts.codec.ConversionFailure;
import io.github.redisscripts.contract.CallInput;
import io.github.redisscripts.contract.Guarantee.CallerId;
import io.github.redisscripts.contract.KeySpec;
import io.github.redisscripts.contract.MethodContract;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the identity of a call with a {@code @RequestId}. */
final class RequestIdentifier {

    private final RequestIdEncoder id;
    private final EntryWriter key;
    private final Function<@Nullable Object[], byte[]> parameters;

    /** Null when those are the keys that are sent. */
    private final EntryWriter @Nullable [] formatOneKeys;

    RequestIdentifier(MethodContract contract, CallerId caller, Encoders encoders, Consumer<String> problems) {
        Function<List<KeySpec>, EntryWriter[]> writers = keys -> Binder.writersOf(keys, contract, encoders, problems);
        this.id = new RequestIdEncoder(caller.input(), encoders, problems);
        this.key = writers.apply(List.of(caller.key()))[0];
        this.parameters = CanonicalForms.of(
                contract,
                caller,
                encoders,
                input -> List.of(writers.apply(partsFrom(input, caller, contract))),
                problems);
        this.formatOneKeys =
                caller.formatOneKeys().equals(contract.keys()) ? null : writers.apply(caller.formatOneKeys());
    }

    /** What the keys take from one input, by path. */
    private static List<KeySpec> partsFrom(CallInput input, CallerId caller, MethodContract contract) {
        Map<String, KeySpec> parts = new TreeMap<>();
        Stream.concat(Stream.of(caller.key()), contract.keys().stream())
                .flatMap(KeySpec::parts)
                .filter(part ->
                        part.placeholders().anyMatch(value -> value.input().equals(input)))
                .forEach(part -> parts.put(part.template(), part));
        return List.copyOf(parts.values());
    }

    RequestIdentity identify(
            @Nullable Object[] inputs,
            List<byte[]> values,
            int keyCount,
            int argumentsEnd,
            @Nullable List<Integer> argumentSizes) {
        List<byte[]> filled = new ArrayList<>(1);
        key.write(inputs, filled, null);
        List<byte[]> sent = values;
        int sentKeys = keyCount;
        if (formatOneKeys != null) {
            List<Integer> keySizes = new ArrayList<>();
            sent = new ArrayList<>();
            Binder.write(formatOneKeys, inputs, sent, keySizes);
            sentKeys = sent.size();
            sent.addAll(values.subList(keyCount, argumentsEnd));
            Binder.addSizes(sent, keySizes.size() > 1 ? keySizes : null, argumentSizes);
        }
        return new RequestIdentity(id.encode(inputs), filled.get(0), parametersIn(inputs), sent, sentKeys);
    }

    private byte[] parametersIn(@Nullable Object[] inputs) {
        try {
            return parameters.apply(inputs);
        } catch (RuntimeException ex) {
            throw new ConversionFailure("its parameters could not be read, to compare them with those of a repeat", ex);
        }
    }
}
