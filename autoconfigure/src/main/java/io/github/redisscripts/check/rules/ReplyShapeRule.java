package io.github.redisscripts.check.rules;

import io.github.redisscripts.Reply;
import io.github.redisscripts.codec.replies.ReplyShape;
import io.github.redisscripts.contract.ResultSpec;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.types.Origin;
import io.github.redisscripts.lua.types.Type;
import io.github.redisscripts.lua.types.Value;
import io.github.redisscripts.lua.types.ValueKind;
import java.util.List;

/** A return that Redis would mangle, or that the method's decoder refuses. */
final class ReplyShapeRule implements Rule {

    @Override
    public String id() {
        return "reply-shape";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        Losses losses = new Losses(subject, findings);
        for (Returned returned : subject.returns()) {
            if (!losses.report(returned)) {
                checkAccepted(returned, subject, findings);
            }
        }
        if (subject.contract().result().reply() != Reply.AUTO) {
            checkMissingReturn(subject, findings);
        }
    }

    private static void checkAccepted(Returned returned, Subject subject, Findings findings) {
        Type values = returned.type().where(value -> !ReplyShapes.isError(value));
        // A value that is refused whenever it is there is a fault, even if nil would be accepted.
        Type present = values.truthy().isNever() || values.has(ValueKind.TRUE) ? values : values.truthy();
        boolean undeclaredEntry = values.all(value -> Origin.ABSENT.equals(value.origin()));
        if (present.isNever() || undeclaredEntry) {
            return;
        }
        String refusal = subject.decoder().refusal(subject.shapeOf(present.isMerged() ? values : present));
        if (refusal != null) {
            boolean always = subject.decoder().refusal(subject.shapeOf(values)) != null;
            findings.add(
                    returned.isCertain() && (always || returned.reachesWithEach(returned.node(), subject)),
                    returned.node(),
                    refusal);
            return;
        }
        for (Value value : values.single() != null || values.isMerged() ? List.<Value>of() : values.values()) {
            boolean chosen = value.isLiteral() || (value.table() != null && value.origin() == null);
            refusal = chosen ? subject.decoder().refusal(subject.shapeOf(Type.of(value))) : null;
            if (refusal != null) {
                findings.add(
                        !value.isFalsy() && returned.isCertain() && returned.reachesWithEach(returned.node(), subject),
                        returned.node(),
                        (value.isConstant() ? "On one path this is " + value : "On one path this is another table")
                                + ". " + refusal);
            }
        }
    }

    /** Whether it is a call of a function that has no {@code return} with a value. */
    private static boolean returnsNothing(Node value, Subject subject) {
        return value.is(Kind.CALL)
                && subject.typeOf(value).is(ValueKind.NIL)
                && subject.types().mayExpand(value);
    }

    private static void checkMissingReturn(Subject subject, Findings findings) {
        Node bare = null;
        boolean returnsValue = false;
        for (Node exit : subject.script().all(Kind.RETURN)) {
            if (!exit.isInFunction()) {
                boolean empty = exit.size() == 0 || returnsNothing(exit.child(0), subject);
                returnsValue |= !empty;
                bare = bare == null && empty && !subject.typeOf(exit).isNever() ? exit : bare;
            }
        }
        if (bare == null && !subject.types().mayEndWithoutReturn()) {
            return;
        }
        ResultSpec spec = subject.contract().result();
        boolean refused = subject.decoder().refusal(ReplyShape.NIL) != null;
        String name = subject.script().name();
        if (returnsValue) {
            if (refused) {
                findings.warning(
                        bare,
                        (bare != null ? "This returns nothing" : "One path through " + name + " ends with no return")
                                + ", which arrives as nil, and the method refuses that. Return a value there too.");
            }
        } else if (refused
                || (spec.kind() != ResultSpec.Kind.VOID && !spec.value().is(Object.class))) {
            boolean alwaysFalse = spec.value().is(Boolean.class) && !spec.acceptsNil();
            findings.add(
                    (refused && !spec.value().is(Object.class)) || alwaysFalse,
                    null,
                    name + " never returns a value, so every call "
                            + (refused
                                    ? "fails after the script has run"
                                    : alwaysFalse ? "gives false" : "gives nothing")
                            + ". Add a return"
                            + (spec.kind() == ResultSpec.Kind.VOID ? "." : ", or declare the method void."));
        }
    }
}
