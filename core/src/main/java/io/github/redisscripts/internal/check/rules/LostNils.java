package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.Samples;
import io.github.redisscripts.internal.codec.replies.ListDecoder;
import io.github.redisscripts.internal.codec.replies.MapDecoder;
import io.github.redisscripts.internal.codec.replies.ObjectDecoder;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.NilLiteral;
import io.github.redisscripts.internal.lua.Expression.Unary;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.values.Origin;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds a nil that changes what a returned table means. Lua keeps no nil at the end of a table, so a list would be too
 * short. Among the keys and values of a map, a gap makes the positions the keys.
 */
record LostNils(Rule rule, Table table, boolean proven) {

    private static final String REMEDY = " Write false for a missing value, as in: value or false.";

    /** Reports the first such nil, and returns whether one was found. */
    boolean report(ReplyPlace place) {
        boolean pairs = place.content() instanceof MapDecoder;
        boolean list = place.content() instanceof ListDecoder || place.content() instanceof ObjectDecoder;
        if (place.holdsTuple(table) || !(pairs || list)) {
            return false;
        }
        List<Expression> candidates = new ArrayList<>(pairs ? List.of() : lastAssigned());
        List<Expression> written = table.isModified() ? List.of() : Samples.writtenElements(table);
        candidates.addAll(pairs ? written : written.subList(Math.max(0, written.size() - 1), written.size()));
        Expression nil = candidates.stream().filter(this::mayBeNil).findFirst().orElse(null);
        if (nil == null) {
            return false;
        }
        String loss = pairs
                ? " A nil among keys and values leaves a gap, and the Map would then take the positions for its keys."
                : " Lua keeps no nil at the end of a table, so the list would be too short.";
        // A nil that is spelled out at the end loses nothing that the script has computed.
        rule.report(
                proven && (pairs || !(nil instanceof NilLiteral)),
                nil,
                (rule.typeOf(nil).is(ValueKind.NIL) ? "This is nil." : "This may be nil.") + loss + REMEDY);
        return true;
    }

    /** The values of the assignments that may fill the last position. */
    private List<Expression> lastAssigned() {
        List<Expression> values = new ArrayList<>();
        for (Index write : rule.facts.assignmentsTo(table)) {
            Expression value = write.assignedValue();
            // Assigning nil removes an element, and appending it leaves no gap.
            if (value == null || rule.typeOf(value).is(ValueKind.NIL) || !isPosition(write.key())) {
                continue;
            }
            if (write.loop() == null && write.block().isRoot()) {
                values.clear();
            }
            if (!appends(write.key())) {
                values.add(value);
            }
        }
        return values;
    }

    private boolean isPosition(Expression key) {
        return rule.typeOf(key).is(ValueKind.NUMBER);
    }

    private boolean appends(Expression key) {
        return key.origin() instanceof Binary sum
                && sum.operands().stream()
                        .anyMatch(operand -> operand.origin() instanceof Unary length
                                && length.is(Operator.LENGTH)
                                && rule.typeOf(length.operand()).has(table));
    }

    /**
     * The nil of a lookup that seldom fails, such as {@code tonumber} of a stored counter, does not count. Nor does a
     * nil in a type that also has false, since that type may describe only a failed condition.
     */
    private boolean mayBeNil(Expression value) {
        Type type = rule.typeOf(value);
        boolean seen = type.first(one -> one.is(ValueKind.NIL) && !Origin.ABSENT.equals(one.origin())) != null;
        return seen
                && !type.has(ValueKind.FALSE)
                && !type.isMerged()
                && !rule.facts.types().mayExpand(value)
                && (type.is(ValueKind.NIL) || !rule.facts.guards().isTested(value));
    }
}
