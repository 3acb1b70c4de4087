package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.Paths;
import io.github.redisscripts.internal.check.facts.Spelling;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.NamedResult;
import io.github.redisscripts.internal.lua.SourceLocation;
import io.github.redisscripts.internal.lua.Statement;
import io.github.redisscripts.internal.lua.Statement.Assignment;
import io.github.redisscripts.internal.lua.Statement.CallStatement;
import io.github.redisscripts.internal.lua.values.BuiltinNames;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A global variable. Redis does not let a script read an unknown global, set any global, or change a library. */
final class GlobalRule extends Rule {

    /** A script that uses one of these manages its globals itself, so its names are not checked. */
    private static final Set<String> MANAGING = Set.of("_G", "setfenv", "getfenv");

    @Override
    void visitScript() {
        List<Expression> faults = new ArrayList<>();
        for (Map.Entry<String, List<Expression>> global :
                facts.script().globals().entrySet()) {
            if (MANAGING.contains(global.getKey()) && global.getValue().stream().anyMatch(Expression::isReachable)) {
                return;
            }
            Expression fault =
                    faultAmong(global.getValue(), BuiltinNames.globals().contains(global.getKey()));
            if (fault != null && !global.getKey().equals(NamedResult.GLOBAL)) {
                faults.add(fault);
            }
        }
        List<String> locals = facts.script().all(Name.class).stream()
                .filter(Name::isDeclaration)
                .map(Name::text)
                .distinct()
                .toList();
        faults.forEach(fault -> reportGlobal(fault, locals));
    }

    @Override
    void visitStatement(Statement statement) {
        if (statement instanceof Assignment assignment) {
            for (Expression target : assignment.targets()) {
                if (target instanceof Index index) {
                    checkChange(index.table(), index.key(), index);
                }
            }
        } else if (statement instanceof CallStatement raw
                && raw.call().calls("rawset")
                && raw.call().arguments().size() > 1) {
            checkChange(raw.call().arguments().get(0), raw.call().arguments().get(1), raw.call());
        }
    }

    private void checkChange(Expression table, Expression key, Expression at) {
        if (!(table.origin() instanceof Name library) || library.variable() != null || Paths.isProbed(at)) {
            return;
        }
        Set<String> members = BuiltinNames.members(library.text());
        String member = key.string();
        // A conditional assignment to a member that Redis 7 has may be a fallback for older servers.
        if (!members.isEmpty() && (Paths.alwaysRuns(at) || (member != null && !members.contains(member)))) {
            error(
                    at,
                    "From Redis 7 on, the library '" + library.text() + "' is read-only. Use a local"
                            + (member == null ? "." : ": local " + member + " = ..."));
        }
    }

    /** The first assignment to a global, or else the first read of one that Redis does not provide. */
    private static @Nullable Expression faultAmong(List<Expression> mentions, boolean provided) {
        Expression read = null;
        for (Expression name : mentions) {
            if (name.isAssignedTo() && name.isReachable()) {
                return name;
            }
            read = !provided && read == null && name.isReachable() && !Paths.isProbed(name) ? name : read;
        }
        return read;
    }

    private void reportGlobal(Expression fault, List<String> locals) {
        String name = ((Name) fault).text();
        SourceLocation nearInclude = facts.script().nearInclude();
        if (fault.isAssignedTo()) {
            boolean function = ((Assignment) fault.parent()).isFunctionStatement();
            error(
                    fault,
                    "Redis lets no script set a global variable. Declare it: local " + (function ? "function " : "")
                            + name + ".");
        } else if (name.equals("print")) {
            warning(fault, "Redis 6.2 has print, but Redis 7 does not. Use redis.log.");
        } else if (locals.contains(name)) {
            error(
                    fault,
                    "The local '" + name + "' is not in scope here, so this reads a global that Redis lacks."
                            + " Declare it earlier, or in an outer block.");
        } else if (nearInclude != null) {
            error(
                    fault,
                    "'" + name + "' is neither a local nor a global that Redis provides. " + nearInclude.file() + ":"
                            + nearInclude.line()
                            + " is only a comment. An include starts with three dashes: --- @include \"path\".");
        } else {
            Set<String> known = new LinkedHashSet<>(BuiltinNames.globals());
            known.add(NamedResult.GLOBAL);
            known.addAll(locals);
            error(
                    fault,
                    "'" + name + "' is neither a local nor a global that Redis provides."
                            + Spelling.suggest(name, known, " Declare it with local."));
        }
    }
}
