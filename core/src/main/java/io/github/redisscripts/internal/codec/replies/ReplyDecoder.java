package io.github.redisscripts.internal.codec.replies;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.redisscripts.Reply;
import io.github.redisscripts.ScriptResult;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.UnknownStatusException;
import io.github.redisscripts.internal.codec.ConversionFailure;
import io.github.redisscripts.internal.codec.ValueAdapters;
import io.github.redisscripts.internal.contract.ResultSpec;
import io.github.redisscripts.internal.contract.ResultSpec.Kind;
import io.github.redisscripts.internal.contract.StatusSpec;
import io.github.redisscripts.internal.msgpack.LuaTable;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns one method's replies into its results, or into the exceptions that their codes stand for.
 *
 * @param subject how messages name the method
 */
public record ReplyDecoder(ResultType type, String subject) {

    /** Text that is surely a code rather than data, and so may stand in a message. */
    private static final Pattern CODE_LIKE = Pattern.compile("[A-Z][A-Z_-]{0,39}");

    private static final Reading RESP2 = new Reading(false, false, null);
    private static final Reading RESP3 = new Reading(false, true, null);

    /**
     * Decodes what a script has returned.
     *
     * @param resp3 whether the script ended under {@code redis.setresp(3)}
     * @throws ErrorInReply if a part of the reply is an error
     */
    public @Nullable Object decode(@Nullable Object reply, boolean resp3) {
        ResultSpec spec = type.spec();
        try {
            Replies.requireOnlyData(reply, false);
            Object result = read(reply, resp3 ? RESP3 : RESP2);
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
        } catch (ErrorInReply ex) {
            throw new ErrorInReply(String.valueOf(ex.getMessage()), Replies.natural(reply));
        }
    }

    /** Why a {@link Sample} cannot be decoded, with a remedy; null if it can, or if only its code is undeclared. */
    public @Nullable String refusal(@Nullable Object sample) {
        return trial(sample, Reading.trial(false, new HashSet<>()));
    }

    /** Whether a {@link Sample} can be decoded if the script ends under {@code redis.setresp(3)}. */
    public boolean acceptsUnderResp3(@Nullable Object sample) {
        return trial(sample, Reading.trial(true, new HashSet<>())) == null;
    }

    @Nullable String trial(@Nullable Object reply, Reading reading) {
        try {
            read(reply, reading);
            return null;
        } catch (ConversionFailure ex) {
            return "The call would fail: " + ex.getMessage() + ".";
        } catch (UnknownStatusException | ErrorInReply ex) {
            return null;
        }
    }

    /**
     * The reply that a returned error stands for, or null when no status declares it. The code is the whole text or its
     * first word, and the rest is the payload.
     */
    public @Nullable LuaTable replyOfError(String error) {
        // Redis 7 puts ERR before an error_reply of one word, and 6.2 does not.
        for (String text : error.startsWith("ERR ") ? List.of(error.substring(4), error) : List.of(error)) {
            for (String[] words : List.of(new String[] {text}, text.split(" ", 2))) {
                if (type.spec().statusOf(words[0], true) != null) {
                    return LuaTable.result(
                            Stream.of(words).map(word -> word.getBytes(UTF_8)).toList());
                }
            }
        }
        return null;
    }

    /** The status that a reply has, or null. */
    public @Nullable StatusSpec statusIn(@Nullable Object reply) {
        return ClassifiedReply.of(reply, type, RESP2).status();
    }

    /**
     * The reply's status for a metric's tag, or null when the reply holds no code. All undeclared codes share one
     * label, so the number of labels is bounded.
     */
    public @Nullable String statusLabel(@Nullable Object reply) {
        ResultSpec spec = type.spec();
        ClassifiedReply classified = ClassifiedReply.of(reply, type, RESP2);
        Object code = classified.code();
        StatusSpec status = classified.status();
        if (status != null) {
            return code instanceof Long number
                    ? status.codes().rangeOf(number)
                    : Replies.text((byte[]) requireNonNull(code));
        }
        boolean expectsCode = classified.tuple()
                || (spec.kind() != Kind.VALUE && !spec.statuses().isEmpty());
        if (!expectsCode || code == null || (!classified.tuple() && spec.kind() == Kind.VOID && Replies.isOk(code))) {
            return null;
        }
        return ClassifiedReply.SUCCESS.equals(code) && spec.kind() != Kind.STATUS_TYPE ? "0" : "undeclared";
    }

    private @Nullable Object read(@Nullable Object reply, Reading reading) {
        if (reply instanceof Sample sample) {
            return sample.decode(choice -> read(choice, reading));
        }
        ClassifiedReply classified = ClassifiedReply.of(reply, type, reading);
        if (classified.tuple()
                && reply instanceof List<?> elements
                && !elements.isEmpty()
                && elements.get(0) instanceof Sample first) {
            return first.decodeAsFirstOf(elements, chosen -> read(chosen, reading));
        }
        if (classified.fields() != null) {
            requireWholeResult(classified.fields(), classified);
        }
        StatusSpec status = classified.status();
        if (status != null) {
            return meaning(status, classified, reading);
        }
        return classified.tuple() ? tuple(classified, reading) : bare(classified, reading);
    }

    /** A script can add to a {@code RESULT}, and data can have its mark. Neither may lose a part. */
    private void requireWholeResult(LuaTable result, ClassifiedReply classified) {
        if (result.lastPosition() > 1 && result.hasNames()) {
            throw Replies.unexpected("a RESULT", result, "Give its values either all by name or all in order");
        }
        boolean success = classified.status() == null && ClassifiedReply.SUCCESS.equals(classified.code());
        if (success && (type.spec().reply() != Reply.TUPLE || result.hasNames())) {
            throw new ConversionFailure(
                    "it has [true] = true beside the position 1, which marks a RESULT. Use another key");
        }
    }

    private @Nullable Object meaning(StatusSpec status, ClassifiedReply classified, Reading reading) {
        if (status instanceof StatusSpec.Constant constant) {
            return constant.constant();
        }
        List<?> tuple =
                classified.reply() instanceof List<?> elements ? elements : List.of(requireNonNull(classified.code()));
        List<RecordDecoder> constructors = type.constructorsOf(status);
        LuaTable fields = tuple.size() == 1 ? classified.fields() : null;
        if (status instanceof StatusSpec.Variant) {
            return fields != null
                    ? constructors.get(0).byName(fields, reading)
                    : constructors.get(0).payload(tuple, reading);
        }
        String message = subject + " returned status " + Replies.natural(classified.code());
        if (StatusExceptions.build(constructors, tuple, fields, message, reading)
                instanceof RuntimeException exception) {
            throw exception;
        }
        return Reading.UNBUILT;
    }

    private @Nullable Object tuple(ClassifiedReply classified, Reading reading) {
        ResultSpec spec = type.spec();
        Object reply = classified.reply();
        // A script need not put a code before a missing value.
        boolean nothing = reply == null
                ? spec.acceptsNil() && (spec.kind() == Kind.VALUE || spec.kind() == Kind.STATUS_TYPE)
                : Replies.isEmptyArray(reply)
                        && (spec.kind() == Kind.VOID
                                || (spec.kind() == Kind.VALUE && type.value().isMissingIfEmpty()));
        if (nothing) {
            return null;
        }
        Object code = classified.code();
        if (code == null || !(reply instanceof List<?> tuple)) {
            throw Replies.unexpected(
                    "a tuple {code, payload...}",
                    reply,
                    Replies.isScalar(reply) && spec.kind() != Kind.SCRIPT_RESULT
                            ? "Return one, or set reply = Reply.EITHER"
                            : "Return an array with an integer or a string first");
        }
        if (spec.kind() != Kind.SCRIPT_RESULT
                && (!ClassifiedReply.SUCCESS.equals(code) || spec.kind() == Kind.STATUS_TYPE)) {
            throw unknown(code, tuple.subList(1, tuple.size()));
        }
        if (spec.kind() == Kind.VOID) {
            return null;
        }
        if (tuple.size() > 2 || (tuple.size() == 1 && !spec.payloadMayBeMissing())) {
            throw Replies.wrongLength(spec.value(), 1, tuple.size() - 1, true);
        }
        return value(code, tuple.size() == 2 ? tuple.get(1) : null, reading);
    }

    @SuppressWarnings("NullAway") // The payload is null only where its declared type allows it.
    private @Nullable Object value(Object code, @Nullable Object reply, Reading reading) {
        if (type.spec().kind() != Kind.SCRIPT_RESULT) {
            return type.value().decode(reply, reading);
        }
        if (!(code instanceof Long number) || number != number.intValue()) {
            throw Replies.unexpected(
                    "an int as the code of a ScriptResult", code, "Return one, or declare a @Status type");
        }
        return new ScriptResult<>(number.intValue(), type.value().decode(reply, reading));
    }

    private @Nullable Object bare(ClassifiedReply classified, Reading reading) {
        ResultSpec spec = type.spec();
        Object reply = classified.reply();
        Object code = classified.code();
        if (spec.hasValue()) {
            return value(ClassifiedReply.SUCCESS, reply, reading);
        }
        boolean isVoid = spec.kind() == Kind.VOID;
        boolean meansDone = Replies.isOk(code)
                || ClassifiedReply.SUCCESS.equals(code)
                || Replies.isEmptyArray(reply)
                || reply == Sample.UNKNOWN_TEXT;
        if (reply == null ? isVoid || spec.acceptsNil() : isVoid && meansDone) {
            return null;
        }
        if (code != null && !spec.statuses().isEmpty()) {
            throw unknown(code, List.of());
        }
        if (isVoid) {
            throw new ConversionFailure(
                    "expected nil, 'OK' or 0 for void, got " + (code instanceof Long ? code : Replies.describe(reply))
                            + ". Declare a return type, or an @OnStatus for a failure code");
        }
        throw Replies.unexpected(
                "a bare status code of " + spec.value(),
                reply,
                reply == null
                        ? "Declare it Optional or @Nullable if it can be missing"
                        : "Set reply = Reply.TUPLE or Reply.EITHER");
    }

    private UnknownStatusException unknown(Object raw, List<?> payload) {
        ResultSpec spec = type.spec();
        Object code = requireNonNull(Replies.natural(raw));
        String shown = code instanceof Long ? code.toString() : "(" + Replies.describe(raw) + ")";
        if (code instanceof String text && CODE_LIKE.matcher(text).matches()) {
            shown = "'" + text + "'";
        }
        String declared = Stream.concat(
                        spec.kind() == Kind.STATUS_TYPE ? Stream.empty() : Stream.of("0"),
                        spec.statuses().stream().map(status -> status.codes().toString()))
                .collect(Collectors.joining(", "));
        return new UnknownStatusException(
                subject + " ran and returned the undeclared status " + shown + ", with "
                        + Replies.count(payload.size(), "payload element") + ". Declared: " + declared + ".",
                code,
                Replies.natural(payload));
    }
}
