package io.github.redisscripts.actuate;

import io.github.redisscripts.execution.Operation;
import io.github.redisscripts.invoke.Deployment;
import io.github.redisscripts.invoke.ScriptCatalog;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/**
 * Counts each method's cache misses, retries and replays. The registry reads the counts, so a call pays nothing for
 * them.
 *
 * <pre>
 * redis_script_cache_misses_total{script="FlashSale.buy"} 1.0
 * </pre>
 */
public final class RedisScriptsMetrics implements MeterBinder {

    /** A meter holds its source weakly, so this keeps the lists alive. */
    private final Map<String, List<Operation>> operationsByMethod = new TreeMap<>();

    public RedisScriptsMetrics(ScriptCatalog catalog) {
        for (Deployment deployment : catalog.deployments()) {
            deployment
                    .operationsByMethod()
                    .forEach((method, operations) -> operationsByMethod
                            .computeIfAbsent(method, name -> new ArrayList<>())
                            .addAll(operations));
        }
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        bind(
                registry,
                "redis.script.cache.misses",
                "Times that a node did not have the script",
                Operation::cacheMisses);
        bind(
                registry,
                "redis.script.retries",
                "Times that a call was sent again, other than for a cache miss",
                Operation::retries);
        bind(registry, "redis.script.replays", "Times that a call was answered from its receipt", Operation::replays);
    }

    private void bind(MeterRegistry registry, String name, String description, ToLongFunction<Operation> count) {
        operationsByMethod.forEach((method, operations) -> FunctionCounter.builder(name, operations, all ->
                        (double) all.stream().mapToLong(count).sum())
                .description(description)
                .tag("script", method)
                .register(registry));
    }
}
