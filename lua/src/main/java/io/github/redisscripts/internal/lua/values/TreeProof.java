package io.github.redisscripts.internal.lua.values;

import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.Field;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.NamedResult;
import io.github.redisscripts.internal.lua.Statement.Binding;
import io.github.redisscripts.internal.lua.Statement.Local;
import io.github.redisscripts.internal.lua.Statement.Return;
import io.github.redisscripts.internal.lua.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/**
 * Tries to prove that a script's reply is a tree: it has no cycle, and no table in two places.
 *
 * <p>That holds if each table is stored or returned at most once. So each value that the script stores or returns must
 * be a non-table, or a table that is new: it comes straight from a constructor or a command, or from a local that is
 * used up by this one store. A named key or argument counts as a non-table, like a long string, as long as the
 * script stores no table into it.
 *
 * <p>The proof assumes nothing about the keys and arguments, so it holds for every method that runs the script.
 */
public final class TreeProof {

    private final LuaScript script;
    private final Analysis types;

    /** For each local, the expressions that store or return its table. */
    private final MultiValueMap<Variable, Expression> takers = new LinkedMultiValueMap<>();

    public TreeProof(LuaScript script) {
        this.script = script;
        this.types = Analysis.infer(script, new AnyInputs());
    }

    /** Whether it is proved that no table has a table as a key. A walk of the reply can then pass over the keys. */
    public boolean hasNoTableKeys() {
        Stream<Expression> keys = Stream.concat(
                script.all(Field.class).stream().map(Field::key),
                script.all(Index.class).stream().filter(Index::isAssignedTo).map(Index::key));
        // What cmsgpack unpacks may have any keys.
        return types.isComplete()
                && script.mentionsOf("rawset").isEmpty()
                && script.mentionsOf("cmsgpack").isEmpty()
                && keys.allMatch(this::isNonTable);
    }

    public boolean holds() {
        takers.clear();
        if (!types.isComplete()) {
            return false;
        }
        List<Expression> replies =
                Flow.returnsOf(script).stream().map(ReturnSite::written).toList();
        if (replies.stream().allMatch(this::isSelfContained)) {
            return true;
        }
        return script.mentionsOf("rawset").isEmpty()
                && script.mentionsOf("setmetatable").isEmpty()
                && replies.stream().allMatch(this::isUnshared)
                && script.all(TableConstructor.class).stream().allMatch(this::constructsTree)
                && script.all(Index.class).stream().filter(Index::isAssignedTo).allMatch(this::assignsTree)
                && insertsTrees();
    }

    /**
     * Whether no other statement of the script can have reached the value, so that the other statements need no proof.
     */
    private boolean isSelfContained(Expression value) {
        if (value instanceof TableConstructor table) {
            return endsInNonTables(table) && partsOf(table).allMatch(this::isSelfContained);
        }
        if (NamedResult.isSpelledBy(value)) {
            return !(value instanceof Call call) || call.arguments().stream().allMatch(this::isSelfContained);
        }
        return isReply(value) || isNonTable(value);
    }

    private boolean constructsTree(TableConstructor table) {
        return endsInNonTables(table) && partsOf(table).allMatch(this::isUnshared);
    }

    private static Stream<Expression> partsOf(TableConstructor table) {
        return table.items().stream()
                .flatMap(item -> item instanceof Field field
                        ? Stream.of(field.key(), field.value())
                        : Stream.of((Expression) item));
    }

    /** The last item may stand for further values, as {@code unpack(rows)} does. */
    private boolean endsInNonTables(TableConstructor constructor) {
        List<LuaNode> items = constructor.items();
        if (items.isEmpty()
                || !(items.get(items.size() - 1) instanceof Expression last)
                || isReply(last)
                || !types.mayExpand(last)
                || types.of(constructor).isNever()) {
            return true;
        }
        Table table = types.of(constructor).certain().table();
        return table != null && !needsProof(table.rest());
    }

    private boolean assignsTree(Index target) {
        Expression value = target.assignedValue();
        return value != null && storesTree(target.table(), List.of(target.key(), value));
    }

    /** Follows {@code table.insert}, and gives up if the script passes that function on. */
    private boolean insertsTrees() {
        List<Expression> inserts = new ArrayList<>();
        for (Expression library : Flow.usesOf(script.mentionsOf("table"))) {
            Index member = library.indexedBy();
            if (member == null || member.key().string() == null) {
                return false;
            }
            if ("insert".equals(member.key().string())) {
                inserts.add(member);
            }
        }
        return Flow.usesOf(inserts).stream().map(Expression::calledBy).allMatch(this::insertsTree);
    }

    private boolean insertsTree(@Nullable FunctionCall call) {
        List<Expression> arguments = call == null ? List.of() : call.arguments();
        if (arguments.size() < 2) {
            return false;
        }
        // With a position, the value is the second result of the last argument.
        Expression last = arguments.get(arguments.size() - 1);
        boolean mayGivePosition = arguments.size() == 2 && !isReply(last) && types.mayExpand(last);
        return !mayGivePosition && storesTree(arguments.get(0), List.of(last));
    }

    private boolean storesTree(Expression target, List<Expression> values) {
        boolean mayBeInput = types.of(target).first(table -> mayBeTable(table) && !isMadeByScript(table)) != null;
        return values.stream().allMatch(mayBeInput ? this::isNonTable : this::isUnshared);
    }

    /** Whether the value is a non-table, or a table that is stored or returned nowhere else. */
    private boolean isUnshared(Expression value) {
        Deque<Expression> pending = new ArrayDeque<>(List.of(value));
        while (!pending.isEmpty()) {
            Expression next = pending.remove();
            if (!needsProof(types.of(next)) || isNew(next)) {
                continue;
            }
            Variable local = next.variable();
            if (local == null) {
                List<Expression> alternatives = Flow.alternativesOf(next);
                if (alternatives.isEmpty()) {
                    return false;
                }
                pending.addAll(alternatives);
            } else if (!isTakenOnce(local, next) || !queueValues(local, pending)) {
                return false;
            }
        }
        return true;
    }

    /** Notes a use that stores or returns the local's table, and says whether that can only happen once. */
    private boolean isTakenOnce(Variable local, Expression use) {
        if (!(local.declaredBy() instanceof Local declaration)) {
            return false;
        }
        List<Expression> others = takers.getOrDefault(local, List.of());
        boolean once;
        if (endsScript(use)) {
            once = others.stream().allMatch(other -> endsScript(other) && other.statement() != use.statement());
        } else {
            once = others.isEmpty()
                    && use.enclosingFunction() == declaration.enclosingFunction()
                    && use.loop() == declaration.loop();
        }
        takers.add(local, use);
        return once;
    }

    private static boolean endsScript(Expression use) {
        return use.statement() instanceof Return && !use.isInFunction();
    }

    /**
     * Queues every value that is assigned to a local, at the local's first use. Returns false if the text does not show
     * a value.
     */
    private boolean queueValues(Variable local, Deque<Expression> pending) {
        if (takers.getOrDefault(local, List.of()).size() > 1) {
            return true;
        }
        List<Expression> targets = Stream.concat(
                        Stream.ofNullable(local.declaration()),
                        local.uses().stream().filter(Expression::isAssignedTo))
                .toList();
        for (Expression target : targets) {
            Expression value = target.assignedValue();
            if (value != null) {
                pending.add(value);
            } else if (!((Binding) target.parent()).values().isEmpty()) {
                return false;
            }
        }
        return true;
    }

    private boolean isNonTable(Expression value) {
        return types.of(value).first(TreeProof::mayBeTable) == null;
    }

    private static boolean needsProof(Type type) {
        return type.first(value -> mayBeTable(value) && !isInput(value)) != null;
    }

    private static boolean mayBeTable(Value value) {
        return value.is(ValueKind.TABLE) || value.is(ValueKind.UNKNOWN);
    }

    private static boolean isInput(Value value) {
        return value.equals(AnyInputs.NAMED);
    }

    private static boolean isMadeByScript(Value value) {
        return value.identity() instanceof Table table && table.site() != null;
    }

    private static boolean isNew(Expression value) {
        return value instanceof TableConstructor || NamedResult.isSpelledBy(value) || isReply(value);
    }

    /** Whether the expression is a call that makes one new tree. */
    private static boolean isReply(Expression value) {
        return value.callsCommand()
                || value.callsRedis("error_reply")
                || value.callsRedis("status_reply")
                || value.calls("cjson", "decode");
    }
}
