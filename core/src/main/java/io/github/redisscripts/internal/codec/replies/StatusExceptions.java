package io.github.redisscripts.internal.codec.replies;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.codec.ConversionFailure;
import io.github.redisscripts.internal.contract.types.Creator;
import io.github.redisscripts.internal.msgpack.LuaTable;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Builds the exception of an {@code @OnStatus}. It prefers a constructor that fits the payload, then a constructor that
 * takes a message, and then the constructor without parameters.
 */
final class StatusExceptions {

    private StatusExceptions() {}

    /** @param fields those of a {@code RESULT}, which choose the constructor by their names; null for a plain tuple */
    static Object build(
            List<RecordDecoder> constructors,
            List<?> tuple,
            @Nullable LuaTable fields,
            String message,
            Reading reading) {
        RecordDecoder fromText = first(constructors, StatusExceptions::takesMessage);
        RecordDecoder fromNothing = first(constructors, one -> one.parts().isEmpty());
        ConversionFailure failure = null;
        for (RecordDecoder candidate : constructors) {
            try {
                if (fields != null && fields.hasNames()) {
                    if (fits(candidate, constructors, fields)) {
                        return candidate.byName(fields, reading);
                    }
                } else if (!takesMessage(candidate)
                        && !candidate.parts().isEmpty()
                        && (tuple.size() > 1 || (fromText == null && fromNothing == null))) {
                    return candidate.byPosition(tuple, 1, reading);
                }
            } catch (ConversionFailure ex) {
                failure = ex;
            }
        }
        if (fromText != null) {
            // Only a text payload becomes the message. A number alone would tell the reader too little.
            boolean isText = tuple.size() == 2 && tuple.get(1) instanceof byte[] bytes && Replies.text(bytes) != null;
            return fromText.byPosition(isText ? tuple : List.of(0L, message.getBytes(UTF_8)), 1, reading);
        }
        if (fromNothing != null) {
            return fromNothing.byPosition(List.of(), 0, reading);
        }
        throw requireNonNull(failure)
                .in("no constructor of " + constructors.get(0).name() + " takes the payload:");
    }

    /** Whether no other constructor suits the fields' names better. */
    private static boolean fits(RecordDecoder candidate, List<RecordDecoder> all, LuaTable fields) {
        Predicate<String> given = name -> fields.has(name.getBytes(UTF_8));
        long own = candidate.creator().fit(given);
        return all.stream().allMatch(other -> other.creator().fit(given) <= own);
    }

    private static boolean takesMessage(RecordDecoder constructor) {
        return constructor.parts().size() == 1 && stringCount(constructor.creator()) == 1;
    }

    static long stringCount(Creator constructor) {
        return constructor.parameters().stream()
                .filter(parameter -> parameter.type().declaredClass() == String.class)
                .count();
    }

    private static @Nullable RecordDecoder first(List<RecordDecoder> constructors, Predicate<RecordDecoder> test) {
        return constructors.stream().filter(test).findFirst().orElse(null);
    }
}
