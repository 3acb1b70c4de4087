package io.github.redisscripts.internal.execution.receipts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.execution.CallResult;
import io.github.redisscripts.internal.execution.Claim;
import io.github.redisscripts.internal.execution.Refusal;
import io.github.redisscripts.internal.execution.ReplyFormat;
import io.github.redisscripts.internal.execution.RetryPolicy;
import io.github.redisscripts.internal.execution.WrappedReplies;
import io.github.redisscripts.internal.program.CallStack;
import io.github.redisscripts.internal.program.ReceiptWrapper;
import io.github.redisscripts.internal.program.ReceiptWrapper.SkipReason;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the reply of a script that runs inside the {@link ReceiptWrapper}.
 *
 * @param judge takes the head and the outcome of a receipt that was found, and says what they mean for this call
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never written to.
public record ReceiptReplies(byte[] prefix, BiFunction<byte[], CallResult, CallResult> judge) implements ReplyFormat {

    /** How Redis 6.2 starts the error of a command in a script. */
    private static final Pattern POSITION = Pattern.compile("^@user_script: [0-9]+: -?");

    @Override
    public @Nullable String refusalIn(Result.Value reply) {
        byte[] error = partOf(reply, SkipReason.REFUSED);
        return error != null ? POSITION.matcher(new String(error, UTF_8)).replaceFirst("") : null;
    }

    @Override
    public boolean isReplay(Result.Value reply) {
        return partOf(reply, SkipReason.RECEIPT) != null;
    }

    @Override
    public CallResult resultOf(Result.Value reply) {
        if (!(reply.reply() instanceof List<?> parts) || parts.size() != 2) {
            return WrappedReplies.of(reply.reply());
        }
        byte[] receipt = partOf(reply, SkipReason.RECEIPT);
        if (receipt != null) {
            return read(receipt);
        }
        String refusal = refusalIn(reply);
        return refusal != null
                ? new CallResult.NotRun(reasonFor(refusal), null)
                : new CallResult.Unknown(
                        "its reply was lost, and it has no receipt. That proves nothing here: a node may evict keys, the receipt may have expired, or the first sending may still arrive",
                        null);
    }

    /** What a receipt, as Redis stores it, means for this call. */
    CallResult read(byte[] receipt) {
        int length = ReceiptFormat.headLength(receipt);
        if (length < 0) {
            return new CallResult.Unknown(
                    "its receipt is in a format that this version of Redis Scripts does not know", null);
        }
        CallResult first = outcomeIn(receipt, length);
        return first instanceof CallResult.NotRun ? first : judge.apply(Arrays.copyOf(receipt, length), first);
    }

    private static CallResult outcomeIn(byte[] receipt, int headLength) {
        if (headLength == receipt.length) {
            return new CallResult.Unreadable(
                    "is not in its receipt: the script has already run for this request, and the receipt could not hold the reply");
        }
        return receipt[0] == ReceiptWrapper.FORMAT
                ? WrappedReplies.unpack(receipt, headLength)
                : OlderOutcomes.unpack(receipt, headLength);
    }

    @Override
    public String explain(Refusal refusal) {
        return refusal == Refusal.NO_PERMISSION ? refusal.reason() + permissions() : refusal.reason();
    }

    // Inside a script, older servers report a denied command without the code NOPERM.
    private String reasonFor(String error) {
        Refusal refusal = Refusal.of(error);
        return refusal != null && refusal != Refusal.NO_PERMISSION
                ? refusal.reason()
                : "Redis refused its receipt (" + RetryPolicy.leadingWords(error) + ")" + permissions();
    }

    private String permissions() {
        return ". For receipts, the user needs GET and SET, and the key pattern ~" + new String(prefix, UTF_8) + "*";
    }

    /** The string that comes with this reason; null for any other reply. */
    private static byte @Nullable [] partOf(Result.Value reply, SkipReason reason) {
        return reply.reply() instanceof List<?> parts
                        && parts.size() == 2
                        && reason.name().equals(Result.Value.textOf(parts.get(0)))
                        && parts.get(1) instanceof byte[] string
                ? string
                : null;
    }

    /** Reads the outcome in a receipt of format 1 or 2: a code and a value, in MessagePack. */
    private static final class OlderOutcomes {

        private static final Long RAISED = 11L;
        private static final Long CANCELLED = 13L;

        /** These formats add the lines on the stack, the script's version and the innermost line to an error's text. */
        private static final Pattern LINES = Pattern.compile(" \\{redis-scripts lines:([ 0-9]*)}");

        private static final Pattern END = Pattern.compile(" script: (\\w+), on @(user_\\w+:)([0-9]+)\\.$");

        static CallResult unpack(byte[] receipt, int offset) {
            Long code = (long) receipt[offset];
            if (code.equals(CANCELLED)) {
                return new CallResult.NotRun(Claim.OVERTAKEN, null, true);
            }
            CallResult value = WrappedReplies.unpack(receipt, offset + 1);
            return code.equals(RAISED) && value instanceof CallResult.Replied text
                    ? raised(Result.Value.textOf(text.reply()))
                    : value;
        }

        private static CallResult raised(String error) {
            Matcher end = END.matcher(error);
            if (!end.find()) {
                return new CallResult.Failed(error, new CallStack("", List.of()));
            }
            Matcher noted = LINES.matcher(error.substring(0, end.start()));
            String lines = noted.find() ? noted.group(1).strip() : end.group(3);
            List<String> positions =
                    Stream.of(lines.split(" ")).map(line -> end.group(2) + line).toList();
            return new CallResult.Failed(noted.replaceFirst(""), new CallStack(end.group(1), positions));
        }
    }
}
