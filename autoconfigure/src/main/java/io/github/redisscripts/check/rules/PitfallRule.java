package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.Sent;
import io.github.redisscripts.check.rules.Guards.Look;
import io.github.redisscripts.contract.ArgumentShape;
import io.github.redisscripts.contract.types.Property;
import io.github.redisscripts.contract.types.RecordType;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.types.Digits;
import io.github.redisscripts.lua.types.Origin;
import io.github.redisscripts.lua.types.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Idioms that work in a test and fail now and then in production. */
final class PitfallRule implements Rule {

    private static final Pattern NAMES_PATTERN = Pattern.compile("(?i).*(pattern|regex|match).*");

    @Override
    public String id() {
        return "pitfall";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        for (Node joined : subject.sites().concatenations) {
            checkTime(joined, subject, findings);
        }
        Node random = null;
        boolean seeded = false;
        boolean decodes = false;
        for (Node call : subject.sites().calls) {
            String function = subject.functionOf(call);
            random = random == null && function.equals("math.random") ? call : random;
            seeded |= function.equals("math.randomseed");
            decodes |= function.equals("cjson.decode");
            if (function.equals("string.find")) {
                checkPattern(call, subject, findings);
            }
        }
        if (random != null && !seeded) {
            findings.warning(
                    random,
                    "Before Redis 7, math.random gives the same numbers in every run. Pass a random number as an"
                            + " argument, or give one to math.randomseed.");
        }
        if (decodes) {
            checkJsonNull(subject, findings);
        }
    }

    // The operator groups to the right: a .. (b .. c).
    private static void checkTime(Node joined, Subject subject, Findings findings) {
        if (!isTime(joined.child(0), 1, subject)) {
            return;
        }
        Node rest = joined.child(1);
        if (rest.is(Kind.BINARY, "..") && ".".equals(rest.child(0).string())) {
            rest = rest.child(1);
        }
        Node micros = rest.is(Kind.BINARY, "..") ? rest.child(0) : rest;
        if (isTime(micros, 2, subject)) {
            findings.warning(
                    micros,
                    "TIME does not pad its microseconds with zeros, so 5 of them read as half a second. Calculate"
                            + " t[1] + t[2] / 1e6, or pad them: string.format('%06d', t[2]).");
        }
    }

    private static boolean isTime(Node operand, int element, Subject subject) {
        return subject.typeOf(operand)
                .all(value -> value.origin() instanceof Origin.Replied reply
                        && reply.command().equals("TIME")
                        && reply.element() == element);
    }

    private static void checkPattern(Node find, Subject subject, Findings findings) {
        int position = find.is(Kind.CALL) ? 2 : 1;
        if (position >= find.size() || position + 2 < find.size()) {
            return;
        }
        Node pattern = find.child(position);
        Value text = subject.typeOf(pattern)
                .first(value ->
                        value.origin() instanceof Sent && !value.isConstant() && value.digits() != Digits.WHOLE);
        if (text != null
                && text.origin() instanceof Sent sent
                && !NAMES_PATTERN.matcher(sent.label()).matches()) {
            findings.warning(
                    pattern,
                    "string.find reads " + sent.label() + " as a pattern, in which - . % and others are special."
                            + " Search for plain text: string.find(s, text, 1, true).");
        }
    }

    private static void checkJsonNull(Subject subject, Findings findings) {
        for (Node index : subject.script().all(Kind.INDEX)) {
            if (index.isMember("cjson", "null")) {
                return;
            }
        }
        Set<Origin> reported = new HashSet<>();
        for (Condition condition : Condition.in(subject.script())) {
            Value value = subject.typeOf(condition.node()).first(any -> any.origin() instanceof Origin.Decoded);
            if (value != null
                    && value.origin() instanceof Origin.Decoded json
                    && !condition.isChosenValue()
                    && mayBeNull(json, condition.node(), subject)
                    && reported.add(json.text())) {
                findings.warning(
                        condition.node(),
                        "cjson decodes a JSON null as cjson.null, which is true. Test for that as well:"
                                + " value and value ~= cjson.null.");
            }
        }
    }

    /** Java writes null for a missing value. In stored JSON, a field that is only ever tested is taken for a flag. */
    private static boolean mayBeNull(Origin.Decoded json, Node condition, Subject subject) {
        String field = json.field();
        if (field == null || subject.guards().has(condition, Look.TYPE)) {
            return false;
        }
        ArgumentShape.Value argument = json.text() instanceof Sent sent ? sent.argument() : null;
        RecordType record =
                argument != null && argument.type().json() ? argument.type().record() : null;
        for (Property component : record == null ? List.<Property>of() : record.components()) {
            if (component.name().equals(field)) {
                return !component.type().raw().isPrimitive();
            }
        }
        return argument != null || subject.guards().has(condition, Look.USED);
    }
}
