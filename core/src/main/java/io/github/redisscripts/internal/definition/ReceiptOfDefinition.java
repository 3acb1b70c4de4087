package io.github.redisscripts.internal.definition;

import io.github.redisscripts.internal.codec.ValueAdapters;
import io.github.redisscripts.internal.contract.ResultSpec;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@code @ReceiptOf} method, read and checked.
 *
 * @param scripts the methods whose receipts it can decode. The first method also determines the receipt's key
 * @param positions for each of its parameters, that parameter's position in the first script's method
 * @param optional whether it returns an {@code Optional}, and not a nullable value
 * @param inReceipt whether the outcome's value is in a {@code Receipt}
 * @param value the type of that value
 */
public record ReceiptOfDefinition(
        Method method,
        String name,
        List<Definition> scripts,
        List<Integer> positions,
        boolean optional,
        boolean inReceipt,
        ValueType value) {

    /**
     * The parameters of a call of the first script's method. Parameters that the receipt's key does not use are null.
     */
    public @Nullable Object[] parametersOfScript(@Nullable Object[] own) {
        @Nullable Object[] all = new Object[scripts.get(0).contract().method().getParameterCount()];
        for (int i = 0; i < own.length; i++) {
            all[positions.get(i)] = own[i];
        }
        return all;
    }

    /** A Kotlin function returns a value class without its box, and a {@code StoredOutcome} needs the box. */
    public @Nullable Object valueOf(@Nullable Object result, Definition script) {
        ResultSpec spec = script.contract().result();
        boolean bare = !spec.optional() && spec.kind() != ResultSpec.Kind.SCRIPT_RESULT;
        boolean missing = result == null && spec.kind() != ResultSpec.Kind.VOID;
        return !bare || missing ? result : ValueAdapters.fromJava(value, ValueAdapters.toJava(spec.value(), result));
    }
}
