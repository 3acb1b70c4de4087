package io.github.redisscripts.internal.check.facts;

import io.github.redisscripts.internal.contract.ArgumentShape;
import io.github.redisscripts.internal.contract.ArgumentSpec;
import io.github.redisscripts.internal.contract.Entry;
import io.github.redisscripts.internal.contract.KeySpec;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.NamedResult;
import io.github.redisscripts.internal.lua.values.Digits;
import io.github.redisscripts.internal.lua.values.Heap;
import io.github.redisscripts.internal.lua.values.Inputs;
import io.github.redisscripts.internal.lua.values.Origin;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** The types of {@code KEYS} and {@code ARGV} as one method fills them. */
final class InputTypes implements Inputs {

    private final MethodContract contract;
    private final ResultNames results;
    private final Map<String, Integer> keyPositions;
    private final Map<String, Integer> argumentPositions;

    /** A value has one origin, whether the script reads it by position or by name. */
    private final IdentityHashMap<ArgumentShape, Type> strings = new IdentityHashMap<>();

    InputTypes(MethodContract contract, ResultNames results) {
        this.results = results;
        this.contract = contract;
        this.keyPositions = contract.keyLayout().positions();
        this.argumentPositions = contract.argumentLayout().positions();
    }

    @Override
    public @Nullable Integer position(Input input, String name) {
        return (input == Input.KEYS ? keyPositions : argumentPositions).get(name);
    }

    @Override
    public @Nullable NamedResult result(Expression expression) {
        return results.at(expression);
    }

    @Override
    public Value table(Input input, Heap heap) {
        return input == Input.KEYS ? keys(heap) : arguments(heap);
    }

    private Value keys(Heap heap) {
        List<Type> fixed = new ArrayList<>();
        Type rest = Type.NEVER;
        Map<String, Type> tables = new LinkedHashMap<>();
        for (KeySpec key : contract.keys()) {
            String name = key.name();
            Type type = new InputOrigin(label(Input.KEYS, fixed.size() + 1, key), key).type();
            if (!key.spreads()) {
                fixed.add(type);
                continue;
            }
            rest = rest.or(type);
            if (name != null) {
                tables.put(name, Type.of(heap.input(List.of(), type, Map.of())));
            }
        }
        return heap.input(fixed, rest, tables);
    }

    private Value arguments(Heap heap) {
        List<ArgumentSpec> arguments = contract.argumentLayout().declared();
        List<Type> fixed = new ArrayList<>();
        List<ArgumentShape> spreads = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            ArgumentShape shape = arguments.get(i).shape();
            if (shape instanceof ArgumentShape.Value value) {
                InputOrigin sent = new InputOrigin(label(Input.ARGV, fixed.size() + 1, arguments.get(i)), value, false);
                Type type = value.optional()
                        ? sent.type().or(absent(sent, arguments.subList(i + 1, arguments.size())))
                        : sent.type();
                strings.put(value, type);
                fixed.add(type);
            } else {
                spreads.add(shape);
            }
        }
        Map<String, Type> tables = new LinkedHashMap<>();
        contract.argumentTables().forEach((name, shape) -> tables.put(name, byName(shape, heap)));
        return heap.input(fixed, byPosition(spreads), tables);
    }

    /** An empty {@code Optional} is {@code ''} if anything follows it, and is left out if nothing does. */
    private static Type absent(InputOrigin sent, List<ArgumentSpec> later) {
        Type absent = later.isEmpty() ? Type.NEVER : Type.of(Value.string("").from(sent));
        boolean mayBeLast = later.stream().allMatch(next -> next.spreads() || next.isOptional());
        return mayBeLast ? absent.or(Value.NIL.from(sent)) : absent;
    }

    /** Any one of the entries that these shapes fill. */
    private Type byPosition(List<ArgumentShape> shapes) {
        Type any = Type.NEVER;
        for (ArgumentShape shape : shapes) {
            any = any.or(shape instanceof ArgumentShape.Value value ? inSpread(value) : byPosition(shape.parts()));
            if (shape instanceof ArgumentShape.Fields) {
                any = any.or(Value.string(Digits.UNKNOWN));
            }
        }
        return shapes.size() > 1 ? any.merged() : any;
    }

    private Type byName(ArgumentShape shape, Heap heap) {
        if (shape instanceof ArgumentShape.Value value) {
            return inSpread(value);
        }
        if (shape instanceof ArgumentShape.Components record) {
            Map<String, Type> fields = new LinkedHashMap<>();
            record.components().forEach(part -> fields.put(part.name(), byName(part.shape(), heap)));
            Type table = Type.of(heap.input(List.of(), Type.NEVER, fields));
            return record.optional() ? table.or(Value.NIL.from(Origin.ABSENT)) : table;
        }
        if (shape instanceof ArgumentShape.Pairs pairs && pairs.keyed()) {
            return Type.of(heap.inputMap(inSpread(pairs.key()), inSpread(pairs.value())));
        }
        if (shape instanceof ArgumentShape.Fields record && record.keyed()) {
            Map<String, Type> fields = new LinkedHashMap<>();
            record.components().forEach(part -> fields.put(part.name(), fieldOf((ArgumentShape.Value) part.shape())));
            return Type.of(heap.input(List.of(), Type.NEVER, fields));
        }
        Type element = shape instanceof ArgumentShape.Elements elements
                ? byName(elements.element(), heap)
                : byPosition(List.of(shape));
        return Type.of(heap.input(List.of(), element, Map.of()));
    }

    /** An absent component of a {@code @Fields} record is left out. */
    private Type fieldOf(ArgumentShape.Value value) {
        Type present = inSpread(value).where(sent -> !"".equals(sent.string()));
        return value.optional() ? present.or(Value.NIL.from(Origin.ABSENT)) : present;
    }

    private Type inSpread(ArgumentShape.Value value) {
        return strings.computeIfAbsent(value, unused -> {
            InputOrigin sent = new InputOrigin(StringUtils.capitalize(value.label()), value, true);
            return value.optional() ? sent.type().or(Value.string("").from(sent)) : sent.type();
        });
    }

    private static String label(Input input, int position, Entry entry) {
        return entry.label(input + "[" + (entry.spreads() ? "i" : position) + "]");
    }
}
