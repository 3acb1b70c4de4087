package io.github.redisscripts.benchmark;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.autoconfigure.RedisScriptScan;
import io.github.redisscripts.autoconfigure.RedisScriptsAutoConfiguration;
import io.lettuce.core.tracing.MicrometerTracing;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.ClientResourcesBuilderCustomizer;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

final class ScriptsClient implements Client {

    private final AnnotationConfigApplicationContext context;
    private final Stock stock;
    private final RedisScripts batches;

    ScriptsClient(int port, Observations observations) {
        context = Contexts.on(port);
        context.register(Scripts.class);
        if (observations != Observations.NONE) {
            ObservationRegistry registry = ObservationRegistry.create();
            registry.observationConfig()
                    .observationHandler(DefaultMeterObservationHandler.builder(new SimpleMeterRegistry())
                            .build())
                    .observationPredicate((name, call) -> observations != Observations.DISABLED);
            context.registerBean(ObservationRegistry.class, () -> registry);
            if (observations == Observations.TIMED_TWICE) {
                context.registerBean(
                        ClientResourcesBuilderCustomizer.class,
                        () -> resources -> resources.tracing(new MicrometerTracing(registry, "Redis")));
            }
        }
        context.refresh();
        stock = context.getBean(Stock.class);
        batches = context.getBean(RedisScripts.class);
    }

    @Override
    public long deduct(String sku, int quantity) {
        return stock.deduct(sku, quantity);
    }

    @Override
    public long deductMany(String sku, int quantity, int count) {
        List<ScriptCall<Long>> calls = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            calls.add(stock.deductLater(sku, quantity));
        }
        return batches.pipeline(calls).stream().mapToLong(Outcome::get).sum();
    }

    @Override
    public void close() {
        context.close();
    }

    enum Observations {
        NONE,
        DISABLED,
        TIMED,
        /** By Lettuce too, as Actuator has it by default. */
        TIMED_TWICE
    }

    @RedisScript
    interface Stock {

        long deduct(@Key("stock:<sku>") String sku, @Arg int quantity);

        @Script("deduct")
        ScriptCall<Long> deductLater(@Key("stock:<sku>") String sku, @Arg int quantity);
    }

    @RedisScriptScan
    @ImportAutoConfiguration(RedisScriptsAutoConfiguration.class)
    static class Scripts {}
}
