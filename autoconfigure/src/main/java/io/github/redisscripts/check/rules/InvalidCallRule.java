package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.Prose;
import io.github.redisscripts.check.RedisCall;
import io.github.redisscripts.check.Sent;
import io.github.redisscripts.check.Spelling;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Uses;
import io.github.redisscripts.lua.commands.Invocation;
import io.github.redisscripts.lua.commands.Mismatch;
import io.github.redisscripts.lua.commands.Operand;
import io.github.redisscripts.lua.types.Digits;
import io.github.redisscripts.lua.types.Libraries;
import io.github.redisscripts.lua.types.Table;
import io.github.redisscripts.lua.types.Type;
import io.github.redisscripts.lua.types.Value;
import io.github.redisscripts.lua.types.ValueKind;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/** A call of a command or of a library that cannot succeed. */
final class InvalidCallRule implements Rule {

    /** What later versions of Lua added, and what Lua 5.1 has in its place. */
    private static final Map<String, String> REPLACEMENTS =
            Map.of("table.unpack", "unpack", "table.pack", "{...}", "math.round", "math.floor(x + 0.5)");

    @Override
    public String id() {
        return "invalid-call";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        subject.calls().forEach(call -> check(call, subject, findings));
        checkMembers(subject, findings);
        for (Node call : subject.script().all(Kind.METHOD_CALL)) {
            checkMethod(call, subject, findings);
        }
    }

    private static void check(RedisCall call, Subject subject, Findings findings) {
        if (!subject.typeOf(call.node()).isNever()) {
            checkCommand(call, findings);
            for (int position = 0; position < call.size(); position++) {
                checkArgument(call, position, subject, findings);
            }
        }
    }

    // With redis.pcall a script may be asking what the server can do.
    private static void checkCommand(RedisCall call, Findings findings) {
        Invocation invocation = call.invocation();
        if (invocation == null) {
            return;
        }
        if (invocation.command().noScript()) {
            findings.add(
                    !call.mayFail(),
                    call.argument(0),
                    "Redis does not let a script call " + call.name() + ". "
                            + (Set.of("MULTI", "EXEC", "WATCH", "UNWATCH", "DISCARD")
                                            .contains(call.name())
                                    ? "A script is atomic already: remove the call."
                                    : "Send it from the application."));
            return;
        }
        if (invocation.command().blocking() && call.name().startsWith("B")) {
            findings.warning(
                    call.argument(0),
                    "A script cannot wait, and older servers refuse " + call.name() + " in one. Use "
                            + call.name().substring(1) + ".");
        }
        Mismatch mismatch = invocation.mismatch();
        if (mismatch == null || mismatch.kind() == Mismatch.Kind.UNKNOWN_OPTION) {
            return;
        }
        String cause = switch (mismatch.kind()) {
            case TOO_FEW -> " needs more arguments.";
            case TOO_MANY -> " takes fewer arguments.";
            case NOT_AN_INTEGER -> " needs an integer here.";
            default -> " needs a number here.";
        };
        boolean written = mismatch.kind() != Mismatch.Kind.TOO_FEW && mismatch.position() < call.size();
        findings.error(
                written ? call.argument(mismatch.position()) : call.node(),
                call.name() + cause + " Its form is: " + invocation.command().usage());
    }

    private static void checkArgument(RedisCall call, int position, Subject subject, Findings findings) {
        Node argument = call.argument(position);
        Type type = subject.typeOf(argument);
        if (type.isNever() || type.mayBe(ValueKind.NUMBER)) {
            checkFraction(call, position, type, findings);
            return;
        }
        if (type.has(ValueKind.STRING)) {
            if (call.operand(position).isNumber()
                    && call.operand(position) != Operand.SCORE_BOUND
                    && type.truthy().all(value -> value.digits() == Digits.NONE && value.origin() instanceof Sent)) {
                findings.error(
                        argument,
                        call.name() + " needs a number here, and " + Wording.describe(type, "this")
                                + " that is never one. Check the order of the arguments.");
            }
            checkFraction(call, position, type, findings);
        } else if (!type.is(ValueKind.NIL) || argument.is(Kind.NIL)) {
            // A position or a name that reads nil has another rule.
            findings.add(
                    !type.truthy().isNever() || argument.isConstant(),
                    argument,
                    "A command takes only strings and numbers, and "
                            + Wording.describe(type, Wording.nameOf(argument, "this")) + ". " + remedy(type));
        }
    }

    private static String remedy(Type type) {
        Value value = type.first(any -> any.is(ValueKind.TABLE));
        if (value == null) {
            return "Pass a string or a number, such as 1 or 0.";
        }
        Table table = value.table();
        return table != null && table.site() == null && !table.names().isEmpty()
                ? "Pass one of its components. To send it as one value, add @Json or a Converter."
                : "Spread it with unpack(...), or encode it with cjson.encode(...).";
    }

    private static void checkFraction(RedisCall call, int position, Type type, Findings findings) {
        if (call.operand(position).isInteger()
                && !type.isMerged()
                && type.first(value -> value.digits() == Digits.FRACTION) != null) {
            findings.warning(
                    call.argument(position),
                    call.name() + " refuses a fraction here, and this may have one. Round it with math.ceil or"
                            + " math.floor.");
        }
    }

    private static void checkMembers(Subject subject, Findings findings) {
        MultiValueMap<String, Node> missing = new LinkedMultiValueMap<>();
        for (Node index : subject.sites().doubtfulLookups) {
            Value table = subject.typeOf(index.child(0)).single();
            String library = table == null ? null : table.builtin();
            String member = library == null ? null : index.child(1).string();
            if (library != null
                    && member != null
                    && !index.isAssignedTo()
                    && !Libraries.members(library).contains(member)) {
                missing.add(library + "." + member, index);
            }
        }
        for (Map.Entry<String, List<Node>> name : missing.entrySet()) {
            List<Node> places = name.getValue();
            // "unpack or table.unpack" never gets to the second name, which therefore has no type.
            if (!Uses.anyIsTested(Uses.of(places)) && !GlobalRule.isProbed(places.get(0))) {
                reportMember(name.getKey(), places.get(0), findings);
            }
        }
    }

    private static void reportMember(String name, Node at, Findings findings) {
        String library = name.substring(0, name.indexOf('.'));
        String member = name.substring(library.length() + 1);
        String nearest = Spelling.nearest(member, Libraries.members(library));
        String replacement = REPLACEMENTS.get(name);
        if (replacement != null) {
            findings.error(at, "Redis runs Lua 5.1, which has no " + name + ". Use " + replacement + ".");
        } else {
            // A newer server may add to its own library, but not to those of Lua 5.1.
            findings.add(
                    nearest != null || !library.equals("redis"),
                    at,
                    "There is no " + name + "."
                            + (nearest != null
                                    ? " Did you mean " + library + "." + nearest + "?"
                                    : " The library has " + Prose.list(List.copyOf(Libraries.members(library))) + "."));
        }
    }

    private static void checkMethod(Node call, Subject subject, Findings findings) {
        Type object = subject.typeOf(call.child(0)).truthy();
        if (object.is(ValueKind.STRING) && !Libraries.members("string").contains(call.text())) {
            reportMember("string." + call.text(), call, findings);
        }
        if (call.child(0).isGlobal("redis")) {
            findings.error(
                    call, "The colon passes redis itself as the first argument. Write redis." + call.text() + "(...).");
        }
    }
}
