package io.github.redisscripts.internal.codec.arguments;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.internal.codec.ConversionFailure;
import io.github.redisscripts.internal.codec.Conversions;
import io.github.redisscripts.internal.contract.ArgumentShape;
import io.github.redisscripts.internal.contract.CallInput;
import io.github.redisscripts.internal.contract.Guarantee.CallerId;
import io.github.redisscripts.internal.contract.KeySpec;
import io.github.redisscripts.internal.contract.MethodContract;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns one method's parameters into {@code KEYS} and {@code ARGV}. */
public final class Binder {

    private final String refusal;
    private final List<SuppliedValue> supplied;
    private final EntryWriter[] keys;
    private final EntryWriter[] arguments;
    private final boolean keysNeedSizes;
    private final boolean argumentsNeedSizes;
    private final int fixedArguments;
    private final int optionalAfterSpread;
    private final @Nullable RequestIdentifier identifier;

    /**
     * Builds the encoders, and reports each type that has none.
     *
     * @param subject how messages name the method
     * @param numberUses what the script does with the digits of a value
     */
    public Binder(
            MethodContract contract,
            String subject,
            Function<ArgumentShape.Value, NumberUse> numberUses,
            Conversions conversions,
            Consumer<String> problems) {
        Encoders encoders = new Encoders(conversions, problems);
        ArgumentWriters writers = new ArgumentWriters(encoders, numberUses);
        CallerId callerId = contract.guarantee().callerId();
        this.refusal = subject + (contract.givesKey() ? " has no key: " : " was not sent: ");
        this.supplied = Stream.concat(
                        contract.keys().stream(), Stream.ofNullable(callerId).map(CallerId::key))
                .flatMap(KeySpec::placeholders)
                .map(KeySpec.Placeholder::input)
                .filter(input -> input.bean() != null)
                .distinct()
                .map(input -> new SuppliedValue(input, conversions.supplier(requireNonNull(input.bean()))))
                .toList();
        this.keys = writersOf(contract.keys(), contract, encoders, problems);
        this.arguments = contract.arguments().stream().map(writers::of).toArray(EntryWriter[]::new);
        this.keysNeedSizes = contract.keyLayout().needsSizes();
        this.argumentsNeedSizes = contract.argumentLayout().needsSizes();
        this.fixedArguments = contract.argumentLayout().fixedCount();
        this.optionalAfterSpread = contract.argumentLayout().optionalAfterSpread();
        this.identifier = callerId != null ? new RequestIdentifier(contract, callerId, encoders, problems) : null;
    }

    static EntryWriter[] writersOf(
            List<KeySpec> keys, MethodContract contract, Encoders encoders, Consumer<String> problems) {
        boolean ambiguityAllowed = contract.unchecked().contains(KeySeparator.RULE);
        return keys.stream()
                .map(key -> new KeyEncoder(key, ambiguityAllowed, encoders, problems))
                .toArray(EntryWriter[]::new);
    }

    /** Throws {@link InvalidScriptArgumentException}, naming the parameter, when a value cannot be sent. */
    public Bound bind(@Nullable Object[] parameters) {
        try {
            @Nullable Object[] inputs = supplied.isEmpty() ? parameters : withSuppliedValues(parameters, supplied);
            List<byte[]> values = new ArrayList<>(keys.length + arguments.length);
            List<Integer> keySizes = keysNeedSizes ? new ArrayList<>() : null;
            List<Integer> argumentSizes = argumentsNeedSizes ? new ArrayList<>() : null;
            write(keys, inputs, values, keySizes);
            int keyCount = values.size();
            @Nullable Object[] written = identifier != null ? identifier.withJsonWritten(inputs) : inputs;
            write(arguments, written, values, argumentSizes);
            if (argumentSizes == null) {
                while (values.size() > keyCount && values.get(values.size() - 1) == ArgumentWriters.ABSENT) {
                    values.remove(values.size() - 1);
                }
            } else if (optionalAfterSpread > 0) {
                argumentSizes.add(0, absentBefore(keyCount + fixedArguments, values));
            }
            int argumentsEnd = values.size();
            addSizes(values, keySizes, argumentSizes);
            return new Bound(
                    values,
                    keyCount,
                    identifier != null
                            ? identifier.identify(
                                    inputs, written, values.subList(keyCount, argumentsEnd), argumentSizes)
                            : null);
        } catch (ConversionFailure ex) {
            throw new InvalidScriptArgumentException(refusal + ex.getMessage() + ".", ex.getCause());
        }
    }

    /**
     * Names the receipt of a request, from only its id and the parameters of its key.
     *
     * @param finder the {@code @ReceiptOf} method that asks
     */
    public ReceiptName nameReceipt(@Nullable Object[] parameters, String finder) {
        RequestIdentifier requests = requireNonNull(identifier);
        List<SuppliedValue> beans = supplied.stream()
                .filter(value -> requests.isNamedBy(value.input()))
                .toList();
        try {
            return requests.nameOf(withSuppliedValues(parameters, beans));
        } catch (ConversionFailure ex) {
            throw new InvalidScriptArgumentException(finder + " was not sent: " + ex.getMessage() + ".", ex.getCause());
        }
    }

    private int absentBefore(int end, List<byte[]> values) {
        int absent = 0;
        while (absent < optionalAfterSpread && values.get(end - 1 - absent) == ArgumentWriters.ABSENT) {
            absent++;
        }
        return absent;
    }

    static void write(
            EntryWriter[] entries, @Nullable Object[] inputs, List<byte[]> values, @Nullable List<Integer> sizes) {
        for (EntryWriter entry : entries) {
            entry.write(inputs, values, sizes);
        }
    }

    static void addSizes(List<byte[]> values, @Nullable List<Integer> keys, @Nullable List<Integer> arguments) {
        if (keys == null && arguments == null) {
            return;
        }
        StringBuilder text = new StringBuilder();
        for (List<Integer> sizes : Arrays.asList(keys, arguments)) {
            if (sizes != null) {
                sizes.forEach(size -> text.append(text.isEmpty() ? "" : ",").append(size));
            }
        }
        values.add(text.toString().getBytes(US_ASCII));
    }

    // Each bean is called once, so that all keys of a call have the same value.
    private static @Nullable Object[] withSuppliedValues(@Nullable Object[] parameters, List<SuppliedValue> supplied) {
        @Nullable Object[] inputs = parameters;
        for (SuppliedValue value : supplied) {
            int index = value.input().index();
            inputs = Arrays.copyOf(inputs, Math.max(inputs.length, index + 1));
            try {
                inputs[index] = requireNonNull(value.supplier()).get();
            } catch (RuntimeException ex) {
                throw new ConversionFailure(value.input().label() + " could not be read", ex);
            }
        }
        return inputs;
    }

    private record SuppliedValue(CallInput input, @Nullable Supplier<?> supplier) {}

    /**
     * What one call sends.
     *
     * @param values the keys, then the arguments
     * @param identity null unless the method has a {@code @RequestId}
     */
    public record Bound(
            List<byte[]> values, int keyCount, @Nullable RequestIdentity identity) {}
}
