package io.github.redisscripts.check;

import io.github.redisscripts.contract.ResultSpec;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Result.Shape;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A literal return that Redis would mangle, or that the declared type cannot take. */
final class ReplyShapeRule implements Rule {

    // The tables that stand for the types of RESP3.
    private static final List<String> TYPED = List.of("map", "set", "double", "big_number", "verbatim_string");

    @Override
    public String id() {
        return "reply-shape";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        ResultSpec spec = subject.contract().result();
        TupleFit tuples = new TupleFit(spec);
        for (Returned returned : subject.returns()) {
            if (returned.shape() == Shape.ERROR || isUncertainTable(returned)) {
                continue;
            }
            boolean ignored = returned.tuple() && tuples.ignoresPayload(returned);
            if (!checkLosses(returned, ignored, findings)) {
                String misfit = returned.tuple() ? tuples.misfit(returned) : asBare(returned, spec);
                if (misfit != null) {
                    findings.add(returned.isCertain(), returned.node(), misfit);
                }
            }
        }
    }

    private static boolean isUncertainTable(Returned returned) {
        Node value = returned.result().value();
        for (int i = 0; i < TYPED.size() && value.is(Kind.TABLE); i++) {
            if (value.field(TYPED.get(i)) != null) {
                return true;
            }
        }
        // {ok = x} is a status only if x is a string.
        return returned.shape() == Shape.SCALAR && returned.code() == null && value.is(Kind.TABLE);
    }

    /** Reports what Redis drops on the way, and says whether there was any. */
    private static boolean checkLosses(Returned returned, boolean payloadIgnored, Findings findings) {
        if (returned.shape() == Shape.FIELDS) {
            findings.add(
                    returned.isCertain(),
                    returned.node(),
                    "Redis drops named fields, so this arrives as an empty array. List the values in order, or"
                            + " return cjson.encode(...) to a @Json type.");
            return true;
        }

        Deque<Node> pending = new ArrayDeque<>(
                returned.shape() == Shape.ARRAY ? List.of(returned.result().value()) : List.of(returned.node()));
        while (!pending.isEmpty()) {
            Node value = pending.remove();
            Double number = value.number();
            if (number != null && number != Math.rint(number)) {
                findings.add(
                        !payloadIgnored && returned.isCertain(),
                        value,
                        "Redis cuts the fraction from a number. Return it as a string.");
                return true;
            }
            List<Node> elements = value.is(Kind.TABLE) ? Returned.elementsOf(value) : List.of();
            for (int i = 0; i + 1 < elements.size(); i++) {
                if (elements.get(i).origin().is(Kind.NIL)
                        && !elements.get(i + 1).origin().is(Kind.NIL)) {
                    findings.add(
                            !payloadIgnored && returned.isCertain(),
                            elements.get(i),
                            "Redis ends an array at the first nil, so what follows is lost. Write false for a gap.");
                    return true;
                }
            }
            pending.addAll(elements);
        }
        return false;
    }

    private static @Nullable String asBare(Returned returned, ResultSpec spec) {
        boolean value = spec.kind() == ResultSpec.Kind.VALUE;
        boolean isVoid = spec.kind() == ResultSpec.Kind.VOID;
        Object code = returned.code();
        if (returned.shape() == Shape.NOTHING) {
            return isVoid || spec.optional() ? null : Fit.nothing(spec.value());
        }
        if (returned.shape() == Shape.ARRAY) {
            return value
                    ? Fit.array(spec.value())
                    : "The method expects a bare reply, and this is an array. Set reply = Reply.TUPLE or Reply.EITHER.";
        }
        if (code == null || returned.status() != null) {
            return null;
        }
        if (isVoid && spec.statuses().isEmpty() && !code.equals(0L) && !code.equals("OK")) {
            return "A void method takes only nil, 'OK' and 0, so that no failure is swallowed."
                    + " Declare a return type, or an @OnStatus.";
        }
        return value ? Fit.scalar(spec.value(), code) : null;
    }
}
