package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.Spelling;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.NamedResult;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.types.Libraries;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A global variable. Redis refuses to read one that it does not provide, and to set any. */
final class GlobalRule implements Rule {

    /** With these a script manages its own globals. */
    private static final Set<String> MANAGING = Set.of("_G", "setfenv", "getfenv");

    @Override
    public String id() {
        return "global";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        List<Node> faults = new ArrayList<>();
        for (Map.Entry<String, List<Node>> global : subject.script().globals().entrySet()) {
            if (MANAGING.contains(global.getKey()) && global.getValue().stream().anyMatch(Node::isReachable)) {
                return;
            }
            Node fault = faultAmong(global.getValue(), Libraries.globals().contains(global.getKey()));
            if (fault != null && !global.getKey().equals(NamedResult.GLOBAL)) {
                faults.add(fault);
            }
        }
        if (!faults.isEmpty()) {
            report(faults, subject, findings);
        }
    }

    /** The first assignment to a global, or else the first read of one that Redis does not provide. */
    private static @Nullable Node faultAmong(List<Node> mentions, boolean provided) {
        Node read = null;
        for (Node name : mentions) {
            if (name.isAssignedTo() && name.isReachable()) {
                return name;
            }
            read = !provided && read == null && name.isReachable() && !isProbed(name) ? name : read;
        }
        return read;
    }

    // pcall(function() return x end) is how a script asks whether a server has x.
    static boolean isProbed(Node name) {
        for (Node node = name; node.isInFunction(); node = node.parent()) {
            Node call = node.parent().parent();
            if (node.parent().is(Kind.FUNCTION) && (call.calls("pcall") || call.calls("xpcall"))) {
                return !name.isAssignedTo();
            }
        }
        return false;
    }

    private static void report(Collection<Node> faults, Subject subject, Findings findings) {
        Set<String> locals = new LinkedHashSet<>();
        for (Node declaration : subject.script().all(Kind.DECLARATION)) {
            locals.add(declaration.text());
        }
        Set<String> known = new LinkedHashSet<>(Libraries.globals());
        known.add(NamedResult.GLOBAL);
        known.addAll(locals);
        for (Node fault : faults) {
            String name = fault.text();
            if (fault.isAssignedTo()) {
                boolean function = fault.parent().parent().is(Kind.ASSIGNMENT, "function");
                findings.error(
                        fault,
                        "Redis lets no script set a global variable. Declare it: local " + (function ? "function " : "")
                                + name + ".");
            } else if (name.equals("print")) {
                findings.warning(fault, "Redis 6.2 has print, but Redis 7 does not. Use redis.log.");
            } else if (locals.contains(name)) {
                findings.error(
                        fault,
                        "The local '" + name + "' is not in scope here, so this reads a global that Redis lacks."
                                + " Declare it earlier, or in an outer block.");
            } else {
                findings.error(
                        fault,
                        "'" + name + "' is neither a local nor a global that Redis provides."
                                + Spelling.suggest(name, known, " Declare it with local."));
            }
        }
    }
}
