package io.github.redisscripts.definition.numbers;

import io.github.redisscripts.check.Sent;
import io.github.redisscripts.codec.arguments.NumberUse;
import io.github.redisscripts.contract.ArgumentShape;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.types.Origin;
import io.github.redisscripts.lua.types.Table;
import io.github.redisscripts.lua.types.Type;
import io.github.redisscripts.lua.types.Types;
import io.github.redisscripts.lua.types.Value;
import io.github.redisscripts.lua.types.ValueKind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the caller's numbers that reach {@code cjson.encode} or {@code table.concat}, which cannot be made exact. */
final class PrintedNumbers {

    private final LuaScript script;
    private final Types types;
    private final Set<ArgumentShape.Value> arguments = new HashSet<>();
    private final Set<Origin.Decoded> documents = new HashSet<>();

    /** Whether a table is printed whose contents the inference does not know, such as a decoded one. */
    private boolean opaque;

    /** Whether a value is printed that may be any part of any decoded document. */
    private boolean untracked;

    PrintedNumbers(LuaScript script, ConvertedOperands operands, Types types) {
        this.script = script;
        this.types = types;
        operands.printed.forEach(this::add);
        if (opaque) {
            operands.storedInUnknownTables.forEach(this::add);
        }
    }

    boolean includes(ArgumentShape.Value argument) {
        return arguments.contains(argument);
    }

    NumberUse.Document documentOf(ArgumentShape.Value argument) {
        boolean whole = untracked;
        Set<String> printedFields = new HashSet<>();
        for (Origin.Decoded document : documents) {
            if (document.text() instanceof Sent sent && argument.equals(sent.argument())) {
                whole |= document.field() == null;
                printedFields.add(document.field());
            }
        }
        boolean printsAll = whole;
        // A script reads a field by spelling its name, or by walking over all fields.
        boolean readsAll = script.all(Kind.CALL).stream()
                .anyMatch(call -> (call.calls("pairs") || call.calls("next"))
                        && call.size() > 1
                        && types.of(call.child(1)).has(ValueKind.UNKNOWN));
        Set<String> spelled = script.all(Kind.STRING).stream().map(Node::string).collect(Collectors.toSet());
        return new NumberUse.Document(
                fields -> readsAll || fields.isEmpty() || spelled.contains(fields.get(fields.size() - 1)),
                fields -> printsAll || (!fields.isEmpty() && printedFields.contains(fields.get(0))));
    }

    private void add(Node printed) {
        Deque<Node> expressions = new ArrayDeque<>(Set.of(printed));
        Set<Node> seen = new HashSet<>();
        while (!expressions.isEmpty()) {
            Node expression = expressions.remove();
            add(types.of(expression));
            // A table that was put into an unknown one is unknown too, but its constructor can still be read.
            Node origin = expression.origin();
            if (origin.is(Kind.TABLE) && seen.add(origin)) {
                origin.children().forEach(item -> expressions.add(item.is(Kind.FIELD) ? item.child(1) : item));
            }
        }
    }

    private void add(Type type) {
        Deque<Value> pending = new ArrayDeque<>(type.values());
        Set<Table> seen = new HashSet<>();
        while (!pending.isEmpty()) {
            Value value = pending.remove();
            Table table = value.table();
            if (table != null && seen.add(table)) {
                pending.addAll(table.numbered().values());
                pending.addAll(table.named().values());
            }
            opaque |= ConvertedOperands.isOpaque(value);
            untracked |= value.is(ValueKind.UNKNOWN) && value.origin() == null;
            if (value.origin() instanceof Origin.Decoded document && !value.is(ValueKind.STRING)) {
                documents.add(document);
            } else if (value.origin() instanceof Sent sent && value.is(ValueKind.NUMBER)) {
                arguments.add(sent.argument());
            }
        }
    }
}
