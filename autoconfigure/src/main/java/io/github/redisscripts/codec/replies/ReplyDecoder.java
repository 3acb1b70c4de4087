package io.github.redisscripts.codec.replies;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.redisscripts.Reply;
import io.github.redisscripts.ScriptResult;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.UnknownStatusException;
import io.github.redisscripts.codec.ConversionFailure;
import io.github.redisscripts.codec.Conversions;
import io.github.redisscripts.codec.ValueAdapters;
import io.github.redisscripts.contract.ResultSpec;
import io.github.redisscripts.contract.ResultSpec.Kind;
import io.github.redisscripts.contract.StatusSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/** Turns one method's replies into its results, or into the exceptions that their codes stand for. */
public final class ReplyDecoder {

    /** The code that means success without being declared. */
    static final Long SUCCESS = 0L;

    /** Text that is surely a code rather than data, and so may stand in a message. */
    private static final Pattern CODE_LIKE = Pattern.compile("[A-Z][A-Z_-]{0,39}");

    private final ResultSpec spec;
    private final String subject;
    private final ResultDecoders decoders;
    private final boolean hasTextCodes;

    /** Made on first use, since only a method with a request id needs it. */
    private final Supplier<ResultSignature> signature;

    /** Builds the decoders, and reports each type that has none. The subject is how messages name the method. */
    public ReplyDecoder(ResultSpec spec, String subject, Conversions conversions, Consumer<String> problems) {
        this(spec, subject, new ResultDecoders(spec, conversions, problems));
    }

    private ReplyDecoder(ResultSpec spec, String subject, ResultDecoders decoders) {
        this.spec = spec;
        this.subject = subject;
        this.decoders = decoders;
        this.signature = SingletonSupplier.of(() -> ResultSignature.of(spec));
        this.hasTextCodes = spec.statuses().stream()
                .anyMatch(status -> !status.codes().texts().isEmpty());
    }

    /** The same method, with its replies in another form. */
    public ReplyDecoder withReply(Reply reply) {
        return new ReplyDecoder(spec.withReply(reply), subject, decoders);
    }

    /** What a receipt keeps of the result type, so that a later version of the method can tell whether it has changed. */
    public byte[] signature() {
        return signature.get().bytes();
    }

    /**
     * Decodes a reply that an earlier call has stored, in the form that its script had then.
     *
     * @param stored the {@link #signature} of that call's method; null if the receipt has none
     * @param replay how messages name the method, and say that this is a replay
     */
    public @Nullable Object decodeStored(@Nullable Object reply, byte @Nullable [] stored, String replay) {
        ResultSignature earlier = stored != null ? ResultSignature.parse(stored) : null;
        ReplyDecoder then =
                new ReplyDecoder(earlier != null ? spec.withReply(earlier.reply()) : spec, replay, decoders);
        boolean tuple = then.isTuple(reply);
        Object code = codeIn(reply, tuple);
        boolean mayBeCode = Replies.isScalar(code) && !(tuple && SUCCESS.equals(code));
        if (earlier != null && !earlier.agreesWith(signature.get(), statusOf(code, tuple), mayBeCode)) {
            throw new UnexpectedReplyException(
                    replay
                            + " cannot give the first outcome: the request has run under an older result type. getReply() has what it returned.",
                    null,
                    Replies.natural(reply));
        }
        return then.decode(reply);
    }

    /**
     * Why every reply of this shape would fail or be misread, with a remedy; null if one may be accepted, or if only
     * its status code is undeclared.
     */
    public @Nullable String refusal(ReplyShape shape) {
        return new MethodReplyAcceptor(spec, decoders).refusal(shape);
    }

    /** Whether the result does not depend on what follows this code, a {@code Long} or a {@code String}, in a tuple. */
    public boolean ignoresPayload(@Nullable Object code) {
        return new MethodReplyAcceptor(spec, decoders).ignoresPayload(code);
    }

    public @Nullable Object decode(@Nullable Object reply) {
        try {
            Object result = isTuple(reply) ? tuple(reply) : bare(reply);
            if (spec.kind() == Kind.VOID) {
                // Kotlin has an object for "no value".
                result = ValueAdapters.fromJava(spec.value(), null);
            }
            return spec.optional() ? Optional.ofNullable(result) : result;
        } catch (ConversionFailure ex) {
            throw new UnexpectedReplyException(
                    subject + " ran, but its reply does not fit: " + ex.getMessage() + ".",
                    ex.getCause(),
                    Replies.natural(reply));
        }
    }

    /**
     * The tuple that an error reply stands for, or null when no status declares it. The code is the whole text or its
     * first word, and the rest is the payload.
     */
    public @Nullable List<?> tupleOfError(String error) {
        // Redis 7 puts ERR before an error_reply of one word, and 6.2 does not.
        for (String text : error.startsWith("ERR ") ? List.of(error.substring(4), error) : List.of(error)) {
            for (String[] words : List.of(new String[] {text}, text.split(" ", 2))) {
                if (spec.statusOf(words[0], true) != null) {
                    return new ErrorTuple(
                            Stream.of(words).map(word -> word.getBytes(UTF_8)).toList());
                }
            }
        }
        return null;
    }

    /**
     * The reply's status for a metric's tag, or null when the reply holds no code. All undeclared codes share one
     * label, so the number of labels is bounded.
     */
    public @Nullable String statusLabel(@Nullable Object reply) {
        boolean tuple = isTuple(reply);
        Object code = codeIn(reply, tuple);
        StatusSpec status = statusOf(code, tuple);
        if (status != null) {
            return code instanceof Long number
                    ? status.codes().rangeOf(number)
                    : Replies.text((byte[]) requireNonNull(code));
        }
        boolean expectsCode =
                tuple || (spec.kind() != Kind.VALUE && !spec.statuses().isEmpty());
        if (!expectsCode || !Replies.isScalar(code) || (!tuple && spec.kind() == Kind.VOID && Replies.isOk(code))) {
            return null;
        }
        return SUCCESS.equals(code) && spec.kind() != Kind.STATUS_TYPE ? "0" : "undeclared";
    }

    private static @Nullable Object codeIn(@Nullable Object reply, boolean tuple) {
        return !tuple ? reply : reply instanceof List<?> list && !list.isEmpty() ? list.get(0) : null;
    }

    private boolean isTuple(@Nullable Object reply) {
        return spec.reply() == Reply.TUPLE
                || (spec.reply() == Reply.EITHER && reply instanceof List)
                || reply instanceof ErrorTuple;
    }

    private @Nullable Object tuple(@Nullable Object reply) {
        if (reply == null ? decoders.nilIsNoTuple : decoders.emptyIsNoTuple && Replies.isEmptyArray(reply)) {
            return null;
        }
        if (!(reply instanceof List<?> tuple) || tuple.isEmpty() || !Replies.isScalar(tuple.get(0))) {
            throw Replies.unexpected("a tuple {code, payload...}", reply);
        }
        Object code = requireNonNull(tuple.get(0));
        StatusSpec status = statusOf(code, true);
        if (status != null) {
            return meaning(status, tuple);
        }
        if (spec.kind() == Kind.SCRIPT_RESULT) {
            return scriptResult(code, tuple);
        }
        if (!SUCCESS.equals(code) || spec.kind() == Kind.STATUS_TYPE) {
            throw unknown(tuple);
        }
        return spec.kind() == Kind.VOID ? null : payload(tuple);
    }

    @SuppressWarnings("NullAway") // The payload is null only where its declared type allows it.
    private ScriptResult<?> scriptResult(Object code, List<?> tuple) {
        if (!(code instanceof Long number) || number != number.intValue()) {
            throw Replies.unexpected("an int as the code of a ScriptResult", code);
        }
        return new ScriptResult<>(number.intValue(), payload(tuple));
    }

    private @Nullable Object payload(List<?> tuple) {
        boolean mayBeMissing = spec.payloadMayBeMissing();
        if (tuple.size() > 2 || (tuple.size() == 1 && !mayBeMissing)) {
            throw new ConversionFailure("expected 1 element after the code for " + spec.value() + ", got "
                    + (tuple.size() - 1) + (tuple.size() == 1 ? ". " + Replies.NIL_ENDS_ARRAY : ""));
        }
        return decoders.value.decode(tuple.size() == 2 ? tuple.get(1) : null);
    }

    private @Nullable Object bare(@Nullable Object reply) {
        StatusSpec status = statusOf(reply, false);
        if (status != null) {
            return meaning(status, List.of(requireNonNull(reply)));
        }
        if (spec.kind() == Kind.VALUE) {
            return decoders.value.decode(reply);
        }
        boolean isVoid = spec.kind() == Kind.VOID;
        if (isVoid
                ? reply == null || Replies.isOk(reply) || SUCCESS.equals(reply) || Replies.isEmptyArray(reply)
                : reply == null && spec.acceptsNil()) {
            return null;
        }
        if (Replies.isScalar(reply) && !spec.statuses().isEmpty()) {
            throw unknown(List.of(requireNonNull(reply)));
        }
        if (isVoid) {
            throw new ConversionFailure(
                    "expected nil, 'OK' or 0 for void, got " + (reply instanceof Long ? reply : Replies.describe(reply))
                            + ". Declare a return type, or an @OnStatus for a failure code");
        }
        throw Replies.unexpected("a bare status code of " + spec.value(), reply);
    }

    private @Nullable StatusSpec statusOf(@Nullable Object code, boolean inTuple) {
        if (code instanceof Long number) {
            return spec.statusOf(number, inTuple);
        }
        String text = hasTextCodes && code instanceof byte[] bytes ? Replies.text(bytes) : null;
        return text != null ? spec.statusOf(text, inTuple) : null;
    }

    private Object meaning(StatusSpec status, List<?> tuple) {
        if (status instanceof StatusSpec.Constant constant) {
            return constant.constant();
        }
        PayloadDecoder record = decoders.records.get(status);
        if (record != null) {
            return record.decodePayload(tuple);
        }
        throw requireNonNull(decoders.exceptions.get(status))
                .build(tuple.subList(1, tuple.size()), subject + " returned status " + Replies.natural(tuple.get(0)));
    }

    private UnknownStatusException unknown(List<?> tuple) {
        Object code = requireNonNull(Replies.natural(tuple.get(0)));
        String shown = code instanceof Long
                ? code.toString()
                : code instanceof String text && CODE_LIKE.matcher(text).matches()
                        ? "'" + text + "'"
                        : "(" + Replies.describe(tuple.get(0)) + ")";
        String declared = Stream.concat(
                        spec.kind() == Kind.STATUS_TYPE ? Stream.empty() : Stream.of("0"),
                        spec.statuses().stream().map(status -> status.codes().toString()))
                .collect(Collectors.joining(", "));
        return new UnknownStatusException(
                subject + " ran and returned the undeclared status " + shown + ", with "
                        + Replies.count(tuple.size() - 1, "payload element") + ". Declared: " + declared + ".",
                code,
                Replies.natural(tuple.subList(1, tuple.size())));
    }

    /** A tuple made from an error reply. It is read as a tuple even if the method's replies are bare. */
    private static final class ErrorTuple extends ArrayList<byte[]> {

        ErrorTuple(List<byte[]> words) {
            super(words);
        }
    }
}
