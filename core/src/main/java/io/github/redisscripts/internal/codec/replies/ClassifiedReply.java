package io.github.redisscripts.internal.codec.replies;

import io.github.redisscripts.Reply;
import io.github.redisscripts.internal.contract.ResultSpec;
import io.github.redisscripts.internal.contract.StatusSpec;
import io.github.redisscripts.internal.msgpack.LuaTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A reply, with its status code found.
 *
 * @param reply as the method's value would get it; for a tuple, its elements
 * @param fields the table of a {@code RESULT}; else null
 * @param code a {@code Long} or a {@code byte[]} if the reply has a value that could be a code; else null
 */
record ClassifiedReply(
        @Nullable Object reply,
        boolean tuple,
        @Nullable LuaTable fields,
        @Nullable Object code,
        @Nullable StatusSpec status) {

    /** The code that means success without being declared. */
    static final Long SUCCESS = 0L;

    static ClassifiedReply of(@Nullable Object reply, ResultType type, Reading reading) {
        ResultSpec spec = type.spec();
        LuaTable result = reply instanceof LuaTable table && table.isResult() && !table.isMostlyGaps() ? table : null;
        Object seen = result != null ? result.elements() : seen(reply, type, reading);
        boolean tuple = result != null || isTuple(seen, spec);
        Object code = seen;
        if (tuple) {
            code = seen instanceof List<?> elements && !elements.isEmpty() ? elements.get(0) : null;
        }
        if (code instanceof Boolean truth) {
            code = reading.numberOf(truth);
        } else if (code instanceof LuaTable table) {
            code = tuple ? table.meaning() : null;
        } else if (code instanceof Double number) {
            boolean isValue = !tuple && spec.hasValue() && type.value().takesFractions();
            code = spec.exactNumbers() || isValue || number.isNaN() ? null : number.longValue();
        }
        code = Replies.isScalar(code) ? code : null;
        return new ClassifiedReply(seen, tuple, result, code, statusOf(spec, code, tuple));
    }

    /**
     * A table that starts like a tuple and has other keys too counts as a tuple, so that its code is never taken for
     * data.
     */
    private static boolean isTuple(@Nullable Object seen, ResultSpec spec) {
        if (seen instanceof LuaTable table) {
            return spec.reply() != Reply.BARE && table.hasElements();
        }
        if (spec.leadingCodes() && seen instanceof List<?> elements && !elements.isEmpty()) {
            return statusOf(spec, elements.get(0), false) instanceof StatusSpec.Raised;
        }
        return spec.reply() == Reply.TUPLE || (spec.reply() == Reply.EITHER && seen instanceof List);
    }

    /** The reply as the method sees it. A table stays a table if the method's result type reads its keys. */
    private static @Nullable Object seen(@Nullable Object reply, ResultType type, Reading reading) {
        if (!(reply instanceof LuaTable table)) {
            return reply instanceof Boolean truth ? reading.numberOf(truth) : reply;
        }
        ResultSpec spec = type.spec();
        boolean holdsCode = table.isOnlyStatus()
                ? statusOf(spec, table.meaning(), false) != null
                : table.hasElements() && spec.reply() != Reply.BARE;
        Object view =
                holdsCode || !spec.hasValue() ? table.meaning() : type.value().view(table, reading);
        return view instanceof LuaTable ? table : view;
    }

    private static @Nullable StatusSpec statusOf(ResultSpec spec, @Nullable Object code, boolean inTuple) {
        if (code instanceof Long number) {
            return spec.statusOf(number, inTuple);
        }
        String text = code instanceof byte[] bytes && spec.hasTextCodes() ? Replies.text(bytes) : null;
        return text != null ? spec.statusOf(text, inTuple) : null;
    }

    /** Whether another version of the method could have had a status for this reply. */
    boolean mayBeStatus() {
        return code != null && !(tuple && SUCCESS.equals(code));
    }
}
