package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.Problem;
import io.github.redisscripts.internal.check.Problem.Level;
import io.github.redisscripts.internal.check.facts.Condition;
import io.github.redisscripts.internal.check.facts.NeverEqual;
import io.github.redisscripts.internal.check.facts.Paths;
import io.github.redisscripts.internal.check.facts.RedisCall;
import io.github.redisscripts.internal.check.facts.ScriptFacts;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.Operation;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.SourceLocation;
import io.github.redisscripts.internal.lua.Statement;
import io.github.redisscripts.internal.lua.values.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One kind of fault. A rule reports an error only with proof, and says nothing where it cannot tell.
 *
 * <p>A rule overrides the {@code visit} methods for the parts of a script that it cares about. A new instance visits
 * each script. The rule then visits each call of a function again, with the types of that call. In those visits only
 * errors are reported.
 */
abstract class Rule {

    /** The most findings of each level that are kept, so that a script with thousands of faults gets a short report. */
    private static final int MAX_SHOWN = 10;

    private static final ClassValue<String> IDS = new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> rule) {
            return rule.getSimpleName()
                    .replace("Rule", "")
                    .replaceAll("\\B(?=[A-Z])", "-")
                    .toLowerCase(Locale.ROOT);
        }
    };

    /** The name that reports and {@code unchecked} use: {@code always-true} for {@code AlwaysTrueRule}. */
    final String id = IDS.get(getClass());

    /** What is being visited: the whole script, or one call of a function. */
    @SuppressWarnings("NullAway.Init") // Each visit starts by setting it.
    ScriptFacts facts;

    private final List<Problem> problems = new ArrayList<>();
    private final Set<LuaNode> reported = new HashSet<>();
    private int errors;
    private int warnings;

    /** A {@code redis.call} or {@code redis.pcall}. */
    void visitCommand(RedisCall call) {}

    /** Each argument of such a call, after the command's name. */
    void visitArgument(RedisCall call, int position) {}

    /** Any other call that can run. */
    void visitCall(Call call) {}

    /** An operator with two operands that can run. */
    void visitBinary(Binary operation) {}

    /** Each operand of any operator that can run. */
    void visitOperand(Operation operation, Expression operand) {}

    /** Each side of an {@code ==} or {@code ~=} that can run, with the other side. */
    void visitEquality(Expression side, Expression other) {}

    /** A lookup that can run, and may give nil or index something other than a table. */
    void visitIndex(Index index) {}

    /** A value that can be tested for truth. */
    void visitCondition(Condition condition) {}

    /** An equality that never holds. */
    void visitNeverEqual(NeverEqual sides) {}

    void visitStatement(Statement statement) {}

    /** The script as a whole, after its parts. */
    void visitScript() {}

    /** Visits the whole script and then the calls of its functions, and returns what was found. */
    final List<Problem> apply(ScriptFacts script, List<ScriptFacts> calls) {
        try {
            visitExpressions(script);
            script.script().all(Statement.class).forEach(this::visitStatement);
            visitScript();
            calls.forEach(this::visitExpressions);
        } catch (TooManyErrors ex) {
            noteMore(Level.ERROR, "errors");
        }
        if (!takesWarnings()) {
            noteMore(Level.WARNING, "warnings");
        }
        return problems;
    }

    private void visitExpressions(ScriptFacts visited) {
        facts = visited;
        for (RedisCall call : facts.commands()) {
            visitCommand(call);
            for (int position = 1; position < call.size(); position++) {
                visitArgument(call, position);
            }
        }
        facts.conditions.forEach(this::visitCondition);
        facts.neverEqual().forEach(this::visitNeverEqual);
        for (Operation operation : facts.operations) {
            for (Expression operand : operation.operands()) {
                visitOperand(operation, operand);
            }
            if (operation instanceof Binary binary) {
                visitBinary(binary);
                if (binary.isEquality()) {
                    visitEquality(binary.left(), binary.right());
                    visitEquality(binary.right(), binary.left());
                }
            }
        }
        facts.lookups.forEach(this::visitIndex);
        facts.calls.forEach(this::visitCall);
    }

    final Type typeOf(LuaNode node) {
        return facts.typeOf(node);
    }

    final void error(@Nullable LuaNode at, String message) {
        report(true, at, message);
    }

    final void warning(@Nullable LuaNode at, String message) {
        report(false, at, message);
    }

    /** False once further warnings would be dropped, so that a rule need not search for them. */
    final boolean takesWarnings() {
        return warnings <= MAX_SHOWN;
    }

    /** An error if it is proven, else a warning. Without a node, the fault lies in the method's declaration. */
    final void report(boolean proven, @Nullable LuaNode at, String message) {
        List<LuaNode> callSites = facts.callSites();
        if (callSites.isEmpty()) {
            keep(proven, at, message);
        } else if (proven
                && at != null
                && !reported.contains(at)
                && callSites.stream().noneMatch(this::isUnchecked)) {
            // A function may branch so that each call gets only to the code that suits its arguments.
            boolean certain = Paths.alwaysRuns(at) && callSites.stream().skip(1).allMatch(Paths::alwaysRuns);
            SourceLocation call = facts.script().locate(callSites.get(0));
            keep(certain, at, message + " This applies to the call at " + call.file() + ":" + call.line() + ".");
        }
    }

    /**
     * Keeps a finding, unless its node already has a finding, never runs, or has a comment that switches the rule off.
     */
    private void keep(boolean proven, @Nullable LuaNode at, String message) {
        if (at != null && (!at.isReachable() || isUnchecked(at) || !reported.add(at))) {
            return;
        }
        if (proven && ++errors > MAX_SHOWN) {
            throw new TooManyErrors();
        }
        if (proven || ++warnings <= MAX_SHOWN) {
            SourceLocation location = at == null ? null : facts.script().locate(at);
            problems.add(
                    new Problem(proven ? Level.ERROR : Level.WARNING, id, facts.contract.name(), location, message));
        }
    }

    private boolean isUnchecked(LuaNode node) {
        return facts.script().uncheckedComments().stream().anyMatch(comment -> comment.covers(id, node));
    }

    private void noteMore(Level level, String noun) {
        String more = " has more " + noun + " of this rule. Only the first " + MAX_SHOWN + " are shown.";
        problems.add(new Problem(
                level, id, facts.contract.name(), null, facts.script().name() + more));
    }

    /** Stops a rule. */
    private static final class TooManyErrors extends RuntimeException {}
}
