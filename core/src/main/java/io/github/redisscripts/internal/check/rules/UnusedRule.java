package io.github.redisscripts.internal.check.rules;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.check.facts.InputOrigin;
import io.github.redisscripts.internal.check.facts.InputUsage;
import io.github.redisscripts.internal.check.facts.Paths;
import io.github.redisscripts.internal.check.facts.RedisCall;
import io.github.redisscripts.internal.check.facts.Spelling;
import io.github.redisscripts.internal.contract.Entry;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.Statement;
import io.github.redisscripts.internal.lua.Statement.Local;
import io.github.redisscripts.internal.lua.values.Flow;
import java.util.List;
import java.util.Set;

/**
 * A key or an argument that the script never reads, a key that it reads only as a value, and a calculation that it
 * drops.
 */
final class UnusedRule extends Rule {

    @Override
    void visitScript() {
        for (InputUsage entries : facts.keysAndArguments()) {
            if (entries.mayChange()) {
                continue;
            }
            for (int position = 1; position <= entries.declared.size(); position++) {
                List<Expression> places = entries.at(position);
                Entry entry = entries.declared.get(position - 1);
                if (entries.mayBeReadInBulk(position)
                        || facts.contract.guarantee().namesReceiptBy(entry)) {
                    continue;
                }
                if (entries.isUnmentioned(position) && isUnread(entries, position)) {
                    warning(
                            null,
                            facts.script().name() + " never reads " + entries.label(position) + ". Use the "
                                    + entries.noun() + ", or remove it from the method.");
                } else if (entries.input == Input.KEYS && isOnlyValue(places)) {
                    warning(
                            places.get(0),
                            entries.label(position) + " is used only as a value, yet a cluster routes by it."
                                    + " Pass it with @Arg.");
                }
            }
        }
    }

    @Override
    void visitStatement(Statement statement) {
        if (!(statement instanceof Local local)) {
            return;
        }
        for (Expression value : local.values()) {
            if (value.isArithmetic()
                    && value.target() instanceof Name name
                    && !name.text().startsWith("_")
                    && requireNonNull(name.variable()).uses().isEmpty()
                    && Paths.anyPart(value, this::isArgument)) {
                warning(
                        name,
                        "'" + name.text()
                                + "' is calculated from an argument, and never read."
                                + " Use it where it was meant, or remove it.");
            }
        }
    }

    private boolean isArgument(LuaNode node) {
        return typeOf(node).first(value -> value.origin() instanceof InputOrigin) != null;
    }

    /** For an entry that the script does not mention. */
    private static boolean isUnread(InputUsage entries, int position) {
        Entry entry = entries.declared.get(position - 1);

        // A misspelt or misplaced name has its own report.
        Set<String> unresolved = entries.unresolved.keySet();
        String name = entry.rootName();
        if (name != null && (unresolved.contains(name) || Spelling.nearest(name, unresolved) != null)) {
            return false;
        }
        return !entry.spreads()
                || !(entries.isCounted() || entries.byPosition.keySet().stream().anyMatch(read -> read > position));
    }

    private boolean isOnlyValue(List<Expression> places) {
        if (places.stream().anyMatch(this::mayBeKeyOfCall)) {
            return false;
        }
        List<Expression> uses = Flow.usesOf(places);
        if (uses.stream()
                .anyMatch(
                        use -> use.isFirstArgumentOf("tonumber") || use.parent().calls("cjson", "decode"))) {
            return uses.stream().noneMatch(this::mayBeKeyOfCall);
        }
        return !uses.isEmpty()
                && uses.stream().allMatch(use -> {
                    RedisCall call = facts.commandAt(use.parent());
                    return call == null ? use.comparedWith() != null : call.takesAsValue(use);
                });
    }

    private boolean mayBeKeyOfCall(Expression use) {
        RedisCall call = facts.commandAt(use.parent());
        return call != null && !call.takesAsValue(use);
    }
}
