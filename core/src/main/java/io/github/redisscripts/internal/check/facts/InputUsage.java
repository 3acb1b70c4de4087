package io.github.redisscripts.internal.check.facts;

import io.github.redisscripts.internal.contract.Entry;
import io.github.redisscripts.internal.contract.EntryLayout;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.Statement.NumericFor;
import io.github.redisscripts.internal.lua.Variable;
import io.github.redisscripts.internal.lua.values.Flow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/** {@code KEYS} or {@code ARGV}: what the method puts in it, and what the script does with it. */
public final class InputUsage {

    public final Input input;
    public final List<? extends Entry> declared;

    /** The places that certainly mean one position, by that position. A declared name counts as its position. */
    public final MultiValueMap<Double, Expression> byPosition = new LinkedMultiValueMap<>();

    /** The places that use a name which will not be turned into a position, by that name. */
    public final MultiValueMap<String, Expression> unresolved = new LinkedMultiValueMap<>();

    /** The places where a name is turned into a position. */
    public final List<Expression> named = new ArrayList<>();

    /** The places that may move entries, as {@code table.remove(ARGV, 1)} and {@code ARGV[i] = ARGV[i + 1]} do. */
    public final List<Expression> moves = new ArrayList<>();

    private final Map<String, Integer> positions;
    private final Set<String> tables;
    private final Set<String> tablesRead = new HashSet<>();
    private boolean counted;
    private boolean changed;
    private boolean gainsNames;

    /** The first position that a computed index, a loop or a function may read. */
    private double readFrom = Double.POSITIVE_INFINITY;

    InputUsage(Input input, MethodContract contract, LuaScript script) {
        EntryLayout<?> layout = input == Input.KEYS ? contract.keyLayout() : contract.argumentLayout();
        this.input = input;
        this.declared = layout.entries();
        this.positions = layout.positions();
        this.tables = input == Input.KEYS
                ? contract.keyTables()
                : contract.argumentTables().keySet();
        for (Expression use : Flow.usesOf(script.mentionsOf(input.name()))) {
            Index index = use.indexedBy();
            if (index != null) {
                indexed(index);
            } else if (use.parent().is(Operator.LENGTH)) {
                counted = true;
            } else {
                LuaNode call = use.parent();
                Expression first = use.isFirstArgumentOf("unpack") ? ((Call) call).argument(1) : null;
                readsFrom(first == null ? null : leastOf(first, 0));
                changed |= !call.calls("unpack") && !call.calls("ipairs") && !call.calls("pairs");
                gainsNames |= call.calls("rawset") || call.calls("setmetatable");
                if (use.argumentIndex() == 0
                        && Stream.of("insert", "remove", "sort").anyMatch(name -> call.calls("table", name))) {
                    moves.add((Call) call);
                }
            }
        }
    }

    private void indexed(Index index) {
        boolean certain = Input.of(index.table()) == input;
        boolean literal = index.table().isGlobal(input.name()) && index.spelledKey() != null;
        Double number = index.key().number();
        String name = index.key().string();
        changed |= index.isAssignedTo();
        gainsNames |= index.isAssignedTo() && !index.key().isConstant() && leastOf(index.key(), 0) == null;
        if (!index.key().isConstant() && index.target() instanceof Index to && Input.of(to.table()) == input) {
            moves.add(index);
        }
        if (certain && number != null) {
            byPosition.add(number, index);
        } else if (certain && name != null) {
            Integer position = literal ? positions.get(name) : null;
            if (position != null) {
                byPosition.add(position.doubleValue(), index);
                named.add(index);
            } else if (literal && tables.contains(name)) {
                tablesRead.add(name);
            } else {
                unresolved.add(name, index);
            }
        } else if (name != null && names().contains(name) && isParameter(index.table())) {
            unresolved.add(name, index);
        } else {
            readsFrom(certain ? leastOf(index.key(), 0) : null);
        }
    }

    private void readsFrom(@Nullable Double position) {
        readFrom = Math.min(readFrom, position == null ? 1 : position);
    }

    /** The lowest possible value of a constant, a rising counter or a sum with a constant; null for anything else. */
    private static @Nullable Double leastOf(Expression position, int depth) {
        Expression origin = position.origin();
        Variable counter = origin.variable();
        NumericFor loop = counter == null ? null : counter.countedBy();
        if (loop != null) {
            Double step = loop.step();
            return step != null && step > 0 ? loop.first().number() : null;
        }
        if (depth == 0 && origin instanceof Binary sum && (sum.is(Operator.PLUS) || sum.is(Operator.MINUS))) {
            Double left = leastOf(sum.left(), 1);
            Double right = sum.is(Operator.PLUS)
                    ? leastOf(sum.right(), 1)
                    : sum.right().number();
            if (left == null || right == null) {
                return null;
            }
            return sum.is(Operator.PLUS) ? left + right : left - right;
        }
        return origin.number();
    }

    // Whether each call of a function passes this same table, so that the parameter is an alias of the table.
    private boolean isParameter(Expression table) {
        Variable variable = table.variable();
        List<Expression> arguments = variable == null ? List.of() : Flow.argumentsFor(variable);
        return !arguments.isEmpty() && arguments.stream().allMatch(argument -> Input.of(argument) == input);
    }

    /** {@code key} or {@code argument}. */
    public String noun() {
        return input == Input.KEYS ? "key" : "argument";
    }

    /** The names that Lua can use. */
    public List<String> names() {
        return declared.stream()
                .map(Entry::rootName)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    /** Whether the script reads an entry neither by position, nor by name, nor as part of a record or a spread. */
    public boolean isUnmentioned(int position) {
        return at(position).isEmpty()
                && !tablesRead.contains(declared.get(position - 1).rootName());
    }

    public boolean spreads() {
        return !declared.isEmpty() && declared.get(declared.size() - 1).spreads();
    }

    public List<Expression> at(int position) {
        return byPosition.getOrDefault((double) position, List.of());
    }

    /** Whether the script reads the number of entries. */
    public boolean isCounted() {
        return counted;
    }

    /** Whether the script reads entries by a computed index or by passing the table to other code. */
    public boolean isReadAsWhole() {
        return readFrom < Double.POSITIVE_INFINITY;
    }

    /** Whether the script may read an entry, or a spread that starts there, other than by its position or name. */
    public boolean mayBeReadInBulk(int position) {
        return readFrom <= position
                || (readFrom < Double.POSITIVE_INFINITY
                        && declared.subList(0, position).stream().anyMatch(Entry::spreads));
    }

    /** Whether the script may add or move entries. */
    public boolean mayChange() {
        return changed;
    }

    /** Whether the script may set names that it computes, as in {@code ARGV[option] = true}. */
    public boolean mayGainNames() {
        return gainsNames;
    }

    /** Such as {@code ARGV[2] (quantity)}. */
    public String label(int position) {
        return declared.get(position - 1).label(input + "[" + position + "]");
    }
}
