package io.github.redisscripts;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bean that sends many calls together, or to each master.
 *
 * <pre>
 * List&lt;Outcome&lt;Long&gt;&gt; outcomes = redisScripts.pipeline(List.of(stock.deduct("a", 1), stock.deduct("b", 2)));
 * </pre>
 */
public interface RedisScripts {

    /**
     * Sends the calls without waiting for each reply. Other clients' commands may run between them. Calls that share a
     * key run in the order given.
     *
     * @return one outcome for each call, in the calls' order
     */
    <T extends @Nullable Object> List<Outcome<T>> pipeline(List<? extends ScriptCall<? extends T>> calls);

    /**
     * Runs the calls between {@code MULTI} and {@code EXEC}. Nothing runs between them, and nothing rolls back when one
     * fails.
     *
     * @return one outcome for each call, in the calls' order
     * @throws InvalidScriptArgumentException if the calls span connection factories or Cluster slots
     */
    <T extends @Nullable Object> List<Outcome<T>> transaction(List<? extends ScriptCall<? extends T>> calls);

    /**
     * One implementation of a script interface for each master that has slots now, or a single implementation outside a
     * cluster. An implementation sends calls without keys to its own node, so a {@code SCAN} cursor stays valid. Such
     * calls throw {@link ScriptNotRunException} once the node is no longer a master, or has been restarted. Calls with
     * keys go where their keys are.
     *
     * @throws ScriptNotRunException if the masters cannot be listed
     * @throws IllegalStateException behind a proxy, which hides the masters
     */
    <S> List<S> onEachMaster(Class<S> type);
}
