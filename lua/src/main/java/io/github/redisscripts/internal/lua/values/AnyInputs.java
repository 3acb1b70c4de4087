package io.github.redisscripts.internal.lua.values;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.NamedResult;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys and arguments of any method. A name may stand for a string, or for a table of any shape. */
final class AnyInputs implements Inputs {

    /** What a name stands for, or any part of that. */
    static final Value NAMED = Value.UNKNOWN.from(new Origin() {});

    /** A script may assign to a name, and then read that entry by its position. */
    private static final Type ENTRY = Type.STRING.or(Type.NUMBER).or(Type.BOOLEAN);

    @Override
    public Value table(Input input, Heap heap) {
        Value entries = heap.input(List.of(), ENTRY, Map.of());
        requireNonNull(entries.table()).put(Value.string(Digits.UNKNOWN), Type.of(NAMED));
        return entries;
    }

    @Override
    public @Nullable Integer position(Input input, String name) {
        return null;
    }

    @Override
    public @Nullable NamedResult result(Expression expression) {
        return null;
    }
}
