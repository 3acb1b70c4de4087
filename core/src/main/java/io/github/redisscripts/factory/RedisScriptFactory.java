package io.github.redisscripts.factory;

import io.github.redisscripts.InvalidScriptException;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.internal.invoke.Batches;
import io.github.redisscripts.internal.invoke.Deployment;
import io.github.redisscripts.internal.invoke.ScriptCatalog;
import io.github.redisscripts.internal.invoke.ScriptLoader;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/**
 * Implements {@code @RedisScript} interfaces without a container, with the same checks and guarantees. It is
 * thread-safe. It has connections of its own, so keep one factory for as long as its interfaces are used.
 *
 * <pre>
 * try (RedisScriptFactory scripts = RedisScriptFactory.builder(connectionFactory).build()) {
 *     scripts.create(Stock.class).deduct("tea", 2);
 * }
 * </pre>
 */
public final class RedisScriptFactory implements RedisScripts, AutoCloseable {

    private final ScriptCatalog catalog;
    final Preload preload;

    RedisScriptFactory(ScriptCatalog catalog, Preload preload) {
        this.catalog = catalog;
        this.preload = preload;
    }

    /** Starts a builder for scripts that connect as this started connection factory does. The caller still owns it. */
    public static RedisScriptFactoryBuilder builder(RedisConnectionFactory connectionFactory) {
        return builder().connectionFactory("", connectionFactory);
    }

    /** Starts a builder with no default connection factory, for interfaces that each name their own. */
    public static RedisScriptFactoryBuilder builder() {
        return new RedisScriptFactoryBuilder();
    }

    /**
     * Checks the interface and its scripts, loads them into Redis, and returns the implementation. A later call for the
     * same interface returns the same object.
     *
     * @throws InvalidScriptException with every problem of the interface, if any is an error
     * @throws IllegalStateException if the factory is closed
     */
    public <T> T create(Class<T> type) {
        return catalog.proxy(type, preload::run);
    }

    @Override
    public <T extends @Nullable Object> List<Outcome<T>> pipeline(List<? extends ScriptCall<? extends T>> calls) {
        return Batches.pipeline(calls);
    }

    @Override
    public <T extends @Nullable Object> List<Outcome<T>> transaction(List<? extends ScriptCall<? extends T>> calls) {
        return Batches.transaction(calls);
    }

    @Override
    public <S> List<S> onEachMaster(Class<S> type) {
        create(type);
        return catalog.onEachMaster(type);
    }

    /**
     * Gives calls in flight a moment to end, and then closes this factory's connections and ends its threads. Later
     * calls are not run. Close it before the connection factory, whose event loops it may use. On an event loop, it
     * returns at once and another thread does the rest.
     */
    @Override
    public void close() {
        catalog.close();
    }

    /**
     * The scripts and connections of this factory. It is for integrations such as Actuator, and may change in any
     * release.
     */
    public ScriptCatalog catalog() {
        return catalog;
    }

    /** Whether scripts are loaded before their first call. */
    public enum Preload {

        /** Load on every node, and warn of one that is down or refuses. */
        BEST_EFFORT,

        /** Load on every node, and stop when one is down or refuses. */
        REQUIRED,

        /** Do not contact Redis; each script is loaded by its first call. */
        OFF;

        void run(List<Deployment> deployments) {
            if (this != OFF) {
                ScriptLoader.run(deployments, this == REQUIRED);
            }
        }
    }

    /** What scripts and keys are checked for. */
    public enum Target {

        /** Cluster for a Cluster connection, and otherwise standalone. A proxy cannot be detected. */
        AUTO,

        /** One server, which takes any keys. */
        STANDALONE,

        /** Redis Cluster: a call's keys must share a slot. */
        CLUSTER,

        /** A cluster behind a proxy: one slot, and literal keys and commands in the script. */
        PROXY
    }
}
