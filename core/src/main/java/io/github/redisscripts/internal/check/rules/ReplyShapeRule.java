package io.github.redisscripts.internal.check.rules;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.Reply;
import io.github.redisscripts.internal.check.facts.Paths;
import io.github.redisscripts.internal.check.facts.RedisCall;
import io.github.redisscripts.internal.check.facts.Returned;
import io.github.redisscripts.internal.check.facts.Samples;
import io.github.redisscripts.internal.contract.ResultSpec;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Statement;
import io.github.redisscripts.internal.lua.Statement.Block;
import io.github.redisscripts.internal.lua.Statement.CallStatement;
import io.github.redisscripts.internal.lua.Statement.Return;
import io.github.redisscripts.internal.lua.commands.ReplyType;
import io.github.redisscripts.internal.lua.values.Origin;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A return that would lose a part, or that the method's decoder refuses. */
final class ReplyShapeRule extends Rule {

    /** Each write is followed to the script's end, so a limit keeps the time linear. */
    private static final int MAX_WRITES = 50;

    @Override
    void visitScript() {
        Losses losses = new Losses(this);
        for (Returned returned : facts.returns) {
            if (!losses.report(returned)) {
                checkAccepted(returned);
            }
        }
        if (facts.contract.result().reply() != Reply.AUTO) {
            checkMissingReturn();
        }
    }

    private void checkAccepted(Returned returned) {
        Type values = returned.type().where(value -> !Samples.isError(value));
        // A value that is refused whenever it is present is a fault, even if nil would be accepted.
        Type present = values.truthy().isNever() || values.has(ValueKind.TRUE) ? values : values.truthy();
        boolean undeclaredEntry = values.all(value -> Origin.ABSENT.equals(value.origin()));
        if (present.isNever() || undeclaredEntry) {
            return;
        }
        String refusal = facts.refusalOf(present.isMerged() ? values : present);
        if (refusal != null) {
            boolean always = facts.refusalOf(values) != null;
            report(
                    returned.isCertain() && (always || returned.reachesWithEach(returned.node(), facts)),
                    returned.node(),
                    refusal + FittingResult.advice(facts));
            return;
        }
        if (isDroppedByVoid(values)) {
            report(
                    returned.isCertain(),
                    returned.node(),
                    "The method is void, so the call would run and then fail whenever this is not nil or 0."
                            + " Remove the return, or declare a result." + FittingResult.advice(facts));
            return;
        }
        for (Value value : values.single() != null || values.isMerged() ? List.<Value>of() : values.values()) {
            boolean chosen = value.isLiteral() || (value.table() != null && value.origin() == null);
            refusal = chosen ? facts.refusalOf(Type.of(value)) : null;
            if (refusal != null) {
                report(
                        !value.isFalsy() && returned.isCertain() && returned.reachesWithEach(returned.node(), facts),
                        returned.node(),
                        (value.isConstant() ? "On one path this is " + value : "On one path this is another table")
                                + ". " + refusal + FittingResult.advice(facts));
            }
        }
    }

    /**
     * The decoders accept a reply that may be 0 or empty, but a command's count or data is meant to be something else.
     */
    private boolean isDroppedByVoid(Type returned) {
        ResultSpec spec = facts.contract.result();
        return spec.kind() == ResultSpec.Kind.VOID
                && spec.statuses().isEmpty()
                && spec.reply() == Reply.BARE
                && returned.truthy()
                        .all(value -> value.origin() instanceof Origin.Replied
                                && !value.is(ValueKind.UNKNOWN)
                                && (value.table() == null
                                        || !(requireNonNull(value.table()).reply() instanceof ReplyType.Status)))
                && returned.truthy()
                                .first(value -> !Double.valueOf(0).equals(value.number())
                                        && !"OK".equals(value.string())
                                        && !(value.origin() instanceof Origin.Replied reply && reply.element() != 0))
                        != null;
    }

    /** Whether the expression is a call of a function that has no {@code return} with a value. */
    private boolean returnsNothing(Expression value) {
        return value instanceof FunctionCall
                && typeOf(value).is(ValueKind.NIL)
                && facts.types().mayExpand(value);
    }

    private void checkMissingReturn() {
        Return bare = null;
        boolean returnsValue = false;
        for (Return exit : facts.script().all(Return.class)) {
            if (!exit.isInFunction()) {
                boolean empty =
                        exit.values().isEmpty() || returnsNothing(exit.values().get(0));
                returnsValue |= !empty;
                bare = bare == null && empty && !typeOf(exit).isNever() ? exit : bare;
            }
        }
        if (bare == null && !facts.types().mayEndWithoutReturn()) {
            return;
        }
        ResultSpec spec = facts.contract.result();
        boolean refused = facts.decoder.refusal(null) != null;
        String name = facts.script().name();
        if (returnsValue) {
            if (refused) {
                warning(
                        bare,
                        (bare != null ? "This returns nothing" : "One path through " + name + " ends with no return")
                                + ", which arrives as nil, and the method refuses that. Return a value there too.");
            } else if (spec.value().is(Boolean.class) && !spec.acceptsNil()) {
                checkSilentWrites();
            }
        } else if (refused
                || (spec.kind() != ResultSpec.Kind.VOID && !spec.value().is(Object.class))) {
            boolean alwaysFalse = spec.value().is(Boolean.class) && !spec.acceptsNil();
            String result = alwaysFalse ? "gives false" : "gives nothing";
            String effect = refused ? "fails after the script has run" : result;
            String remedy =
                    spec.kind() == ResultSpec.Kind.VOID ? "Add a return." : "Add a return, or declare the method void.";
            report(
                    (refused && !spec.value().is(Object.class)) || alwaysFalse,
                    null,
                    name + " never returns a value, so every call " + effect + ". " + remedy);
        }
    }

    /** The caller of a boolean method takes false to mean that nothing happened. */
    private void checkSilentWrites() {
        Set<Block> seen = new HashSet<>();
        for (int i = facts.commands().size() - 1; i >= 0; i--) {
            RedisCall call = facts.commands().get(i);
            FunctionCall node = call.node();
            // Only the last write of a block matters.
            if (call.writes()
                    && !call.isHousekeeping()
                    && node.parent() instanceof CallStatement write
                    && !node.isInFunction()
                    && !typeOf(node).isNever()
                    && seen.add(write.block())
                    && seen.size() <= MAX_WRITES
                    && endsWithNothing(write)) {
                warning(
                        call.argument(0),
                        "After this write the script returns nothing, so the method gives false."
                                + " Return true, or return false if that is meant.");
                return;
            }
        }
    }

    /** Whether all that follows a statement leads to a bare {@code return}, or to the script's end. */
    private static boolean endsWithNothing(Statement statement) {
        for (Statement step = statement;
                step.loop() == null || !Paths.mayLeave(requireNonNull(step.loop()));
                step = step.block().statement()) {
            for (Statement next : step.following()) {
                if (Paths.mayLeave(next)) {
                    return next instanceof Return exit && exit.values().isEmpty();
                }
            }
            if (step.block().isRoot()) {
                return true;
            }
        }
        return false;
    }
}
