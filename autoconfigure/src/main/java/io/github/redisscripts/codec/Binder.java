package io.github.redisscripts.codec;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.contract.ArgumentSpec;
import io.github.redisscripts.contract.Guarantee.CallerId;
import io.github.redisscripts.contract.Input;
import io.github.redisscripts.contract.KeySpec;
import io.github.redisscripts.contract.MethodContract;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.CollectionUtils;

/** Turns one method's parameters into {@code KEYS} and {@code ARGV}. */
public final class Binder {

    /** Stands for an empty {@code Optional}; told from an empty string by identity. */
    private static final byte[] ABSENT = new byte[0];

    private static final int MAX_ID_BYTES = 256;

    private final String subject;
    private final Step[] keys;
    private final Step[] arguments;
    private final @Nullable Function<@Nullable Object[], byte[]> requestId;

    /**
     * Builds the encoders, and reports each type that has none.
     *
     * @param subject how messages name the method
     * @param toNumber whether the script makes a Lua number of the argument at a 0-based index
     */
    public Binder(
            MethodContract contract,
            String subject,
            IntPredicate toNumber,
            Conversions conversions,
            Consumer<String> problems) {
        Encoders encoders = new Encoders(conversions, problems);
        this.subject = subject;
        this.keys = contract.keys().stream().map(key -> step(key, encoders)).toArray(Step[]::new);
        this.arguments = IntStream.range(0, contract.arguments().size())
                .mapToObj(index -> step(contract.arguments().get(index), toNumber.test(index), encoders))
                .toArray(Step[]::new);
        CallerId callerId = contract.guarantee().callerId();
        this.requestId = callerId != null ? requestId(callerId.input(), encoders) : null;
    }

    /** Throws {@link InvalidScriptArgumentException}, naming the parameter, when one cannot be sent. */
    public Bound bind(@Nullable Object[] parameters) {
        List<byte[]> values = new ArrayList<>(keys.length + arguments.length);
        try {
            for (Step key : keys) {
                key.add(parameters, values);
            }
            int keyCount = values.size();
            for (Step argument : arguments) {
                argument.add(parameters, values);
            }
            while (values.size() > keyCount && values.get(values.size() - 1) == ABSENT) {
                values.remove(values.size() - 1);
            }
            return new Bound(values, keyCount, requestId != null ? requestId.apply(parameters) : null);
        } catch (Misfit ex) {
            throw new InvalidScriptArgumentException(
                    subject + " was not sent: " + ex.getMessage() + ".", ex.getCause());
        }
    }

    private static Function<@Nullable Object[], byte[]> requestId(Input input, Encoders encoders) {
        String label = "the @RequestId in " + input.label();
        Encoder encoder = encoders.of(input.type(), label);
        return parameters -> {
            byte[] id = encode(encoder, parameters[input.index()], label);
            if (id.length == 0 || id.length > MAX_ID_BYTES) {
                throw new Misfit(label + (id.length == 0 ? " is empty" : " is over " + MAX_ID_BYTES + " bytes"));
            }
            return id;
        };
    }

    private static Step step(KeySpec key, Encoders encoders) {
        KeyEncoder encoder = new KeyEncoder(key, encoders);
        Input spread = key.spread();
        if (spread == null) {
            return (parameters, values) -> values.add(encoder.encode(parameters, null));
        }
        return (parameters, values) -> {
            for (Object element : elementsOf(required(parameters, spread))) {
                values.add(encoder.encode(parameters, element));
            }
        };
    }

    private static Step step(ArgumentSpec argument, boolean toNumber, Encoders encoders) {
        Input input = argument.input();
        Encoder encoder = encoders.of(argument, toNumber);
        String label = input.label();
        return switch (argument.form()) {
            case SINGLE -> (parameters, values) -> values.add(encode(encoder, parameters[input.index()], label));
            case OPTIONAL ->
                (parameters, values) -> values.add(((Optional<?>) required(parameters, input))
                        .map(value -> encode(encoder, value, label))
                        .orElse(ABSENT));
            case ELEMENTS -> {
                String elementLabel = "an element of " + label;
                yield (parameters, values) -> elementsOf(required(parameters, input))
                        .forEach(element -> values.add(encode(encoder, element, elementLabel)));
            }
            case PAIRS -> {
                String keyLabel = "a key of " + label;
                String valueLabel = "a value of " + label;
                Encoder keyEncoder = encoders.of(input.type().asMap().getGeneric(0), keyLabel);
                yield (parameters, values) -> ((Map<?, ?>) required(parameters, input)).forEach((key, value) -> {
                    values.add(encode(keyEncoder, key, keyLabel));
                    values.add(encode(encoder, value, valueLabel));
                });
            }
        };
    }

    private static byte[] encode(Encoder encoder, @Nullable Object value, String label) {
        try {
            return encoder.encodeRequired(value);
        } catch (Misfit ex) {
            throw ex.in(label);
        }
    }

    private static Object required(@Nullable Object[] parameters, Input input) {
        Object value = parameters[input.index()];
        if (value == null) {
            throw new Misfit(input.label() + " is null");
        }
        return value;
    }

    private static Collection<?> elementsOf(Object spread) {
        return spread instanceof Collection<?> collection ? collection : CollectionUtils.arrayToList(spread);
    }

    /**
     * What one call sends.
     *
     * @param values the keys, then the arguments
     * @param requestId null unless the method has a {@code @RequestId}
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
    public record Bound(List<byte[]> values, int keyCount, byte @Nullable [] requestId) {

        /** What a receipt describes: its first key is the one that the receipt belongs to. */
        public Bound identity() {
            return this;
        }
    }

    private interface Step {
        void add(@Nullable Object[] parameters, List<byte[]> values);
    }
}
