package io.github.redisscripts.internal.definition;

import io.github.redisscripts.internal.contract.ArgumentSpec;
import io.github.redisscripts.internal.contract.Entry;
import io.github.redisscripts.internal.contract.EntryLayout;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.values.Flow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses a script that reads by position where a spread leaves the positions unclear. */
final class LayoutCheck {

    private LayoutCheck() {}

    static void run(MethodContract contract, LuaScript script, ProblemReport report) {
        check(Input.KEYS, contract.keyLayout(), contract.name(), script, report);
        check(Input.ARGV, contract.argumentLayout(), contract.name(), script, report);
    }

    private static void check(
            Input input, EntryLayout<?> layout, String method, LuaScript script, ProblemReport report) {
        String noun = input == Input.KEYS ? "key" : "argument";
        List<? extends Entry> declared = layout.declared();
        boolean allByName = true;
        for (int i = 0; i < declared.size(); i++) {
            Entry entry = declared.get(i);
            String root = entry.rootName();
            if (!entry.spreads()) {
                continue;
            }
            boolean last = i == declared.size() - 1;
            if ((last && !EntryLayout.variesInside(entry))
                    || (root != null && !script.mentionsOf(input, root).isEmpty())) {
                continue;
            }
            allByName = false;
            String spread = noun + " " + (i + 1) + (root != null ? " ('" + entry.name() + "')" : "");
            report.declarationOf(method)
                    .accept((last
                                    ? "The parts of " + spread + " vary in length, so they have no fixed position. "
                                    : "Only the last " + noun + " may spread by position, but " + spread
                                            + " spreads: the entries after it would have no fixed position. ")
                            + remedy(input, entry));
        }
        if (allByName && layout.clearPositions() < EntryLayout.ALL) {
            for (Expression use : readsFrom(script, input, layout.clearPositions() + 1)) {
                report.error(
                        "declaration",
                        method,
                        script.locate(use.parent()),
                        "A spread is sent after all other " + noun + "s, so these positions are not the declared ones. "
                                + remedy(input, layout.spreads().get(0)));
            }
        }
    }

    private static String remedy(Input input, Entry spread) {
        if (spread.name() != null) {
            return "Read it by name: " + input + "." + spread.name() + " is a Lua table.";
        }
        String annotation = spread instanceof ArgumentSpec ? "@Arg(\"...\")" : "@Key(name = ...)";
        return "Name it with " + annotation + ", and read it by that name as a Lua table.";
    }

    /**
     * The places where the script depends on the positions from {@code first} on. Reading the table's length does not
     * count.
     */
    private static List<Expression> readsFrom(LuaScript script, Input input, int first) {
        return Flow.usesOf(script.mentionsOf(input.name())).stream()
                .filter(use -> !use.parent().is(Operator.LENGTH) && mayReach(use.indexedBy(), first))
                .toList();
    }

    private static boolean mayReach(@Nullable Index index, int first) {
        Double position = index == null ? null : index.key().number();
        return position != null
                ? position >= first
                : index == null || index.key().string() == null;
    }
}
