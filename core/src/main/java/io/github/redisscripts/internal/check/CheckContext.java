package io.github.redisscripts.internal.check;

import io.github.redisscripts.internal.contract.types.ValueType;
import io.github.redisscripts.internal.lua.LuaNode;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What the checks know of the application, beyond one method and its script.
 *
 * @param keyPrefix whether {@code redis-scripts.key-prefix} goes before each entry of {@code KEYS}
 * @param declaredForFile whether any method that runs a node's file declares a name, such as {@code ARGV.limit}. The
 *     component {@code sku} of a record has the name {@code .sku}
 * @param documents what a {@code @Json} or {@code @Serialized} type sends for a value, or null if that is not known
 */
public record CheckContext(
        DeploymentKind target,
        boolean keyPrefix,
        boolean warningsAsErrors,
        BiPredicate<LuaNode, String> declaredForFile,
        BiFunction<ValueType, Object, byte @Nullable []> documents) {}
