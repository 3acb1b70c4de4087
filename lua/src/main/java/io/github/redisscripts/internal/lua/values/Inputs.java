package io.github.redisscripts.internal.lua.values;

import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.NamedResult;
import org.jspecify.annotations.Nullable;

/** What the caller of a script puts in {@code KEYS} and {@code ARGV}. */
public interface Inputs {

    /** The table, made with {@link Heap#input}. */
    Value table(Input input, Heap heap);

    /** The position, from 1, that a name such as {@code ARGV.user} stands for; null if the name has no position. */
    @Nullable Integer position(Input input, String name);

    /** What an expression stands for, if it is a use of {@code RESULT}. */
    @Nullable NamedResult result(Expression expression);
}
