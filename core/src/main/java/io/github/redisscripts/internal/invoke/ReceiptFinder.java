package io.github.redisscripts.internal.invoke;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.Receipt;
import io.github.redisscripts.StoredOutcome;
import io.github.redisscripts.internal.codec.arguments.ReceiptName;
import io.github.redisscripts.internal.definition.ReceiptOfDefinition;
import io.github.redisscripts.internal.execution.CallResult;
import io.github.redisscripts.internal.execution.receipts.Receipts;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The body of a {@code @ReceiptOf} method.
 *
 * @param methods the methods whose receipts it can find, in the order of the definition's scripts
 */
record ReceiptFinder(ReceiptOfDefinition definition, List<ScriptMethod> methods) implements MethodBody {

    static ReceiptFinder of(ReceiptOfDefinition definition, List<ScriptMethod> all) {
        return new ReceiptFinder(
                definition,
                definition.scripts().stream()
                        .flatMap(script -> all.stream()
                                .filter(method -> method.definition().equals(script)))
                        .toList());
    }

    @Override
    public @Nullable Object invoke(Object proxy, @Nullable Object[] parameters) {
        ScriptMethod first = methods.get(0);
        ReceiptName name =
                first.definition().binder().nameReceipt(definition.parametersOfScript(parameters), definition.name());
        byte[] key = first.keyPrefix().apply(name.key());
        Receipts receipts = requireNonNull(first.receipts());
        StoredReceipt receipt = StoredReceipt.read(first, receipts.keyOf(first.scope(), key, name.id()), List.of(key));
        StoredOutcome<?> outcome = receipt == null ? null : outcomeOf(receipt, receipts.read(receipt.bytes()));
        return definition.optional() ? Optional.ofNullable(outcome) : outcome;
    }

    private StoredOutcome<?> outcomeOf(StoredReceipt receipt, CallResult stored) {
        // Two versions of an operation may have different statuses.
        ScriptMethod method = methods.stream()
                .filter(version -> stored instanceof CallResult.Replayed replay
                        && Arrays.equals(replay.signature(), version.results().signature()))
                .findFirst()
                .orElse(methods.get(0));
        MethodResults results = method.results();
        return receipt.outcomeOf(stored, () -> {
            Object value = results.valueOf(receipt.keyText(), false, stored, results.replyIn(stored));
            Object declared = definition.valueOf(value, method.definition());
            return definition.inReceipt() ? inReceipt(declared, receipt) : declared;
        });
    }

    @SuppressWarnings("NullAway") // The value is null only where its declared type allows it.
    private static Receipt<?> inReceipt(@Nullable Object value, StoredReceipt receipt) {
        return new Receipt<>(value, true, receipt.keyText());
    }
}
