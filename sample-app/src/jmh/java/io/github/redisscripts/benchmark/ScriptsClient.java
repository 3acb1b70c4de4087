package io.github.redisscripts.benchmark;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.autoconfigure.RedisScriptScan;
import io.github.redisscripts.autoconfigure.RedisScriptsAutoConfiguration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

final class ScriptsClient implements Client {

    private final AnnotationConfigApplicationContext context;
    private final Stock stock;
    private final RedisScripts batches;

    private final Guarantee guarantee;

    ScriptsClient(int port, Actuator actuator, Guarantee guarantee) {
        this.guarantee = guarantee;
        context = Contexts.on(port, actuator);
        context.register(Scripts.class);
        context.refresh();
        stock = context.getBean(Stock.class);
        batches = context.getBean(RedisScripts.class);
    }

    @Override
    public long deduct(String sku, int quantity) {
        return switch (guarantee) {
            case AT_MOST_ONCE -> stock.deduct(sku, quantity);
            case GENERATED_ID -> stock.deductOnce(sku, quantity);
            case REQUEST_ID -> stock.deductRequest(UUID.randomUUID(), sku, quantity);
            case HAND_WRITTEN_RECEIPT -> stock.deductWithReceipt(sku, UUID.randomUUID(), quantity);
        };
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

    /** Of single calls. A pipeline's are always at most once. */
    enum Guarantee {
        AT_MOST_ONCE,
        GENERATED_ID,
        REQUEST_ID,
        HAND_WRITTEN_RECEIPT
    }

    @RedisScript
    interface Stock {

        long deduct(@Key("stock:<sku>") String sku, @Arg int quantity);

        @Script(value = "deduct", exactlyOnce = true)
        long deductOnce(@Key("stock:<sku>") String sku, @Arg int quantity);

        @Script("deduct")
        long deductRequest(@RequestId UUID id, @Key("stock:<sku>") String sku, @Arg int quantity);

        @Script(idempotent = true)
        long deductWithReceipt(@Key("stock:<sku>") String sku, @Key("receipt:<id>") UUID id, @Arg int quantity);

        @Script("deduct")
        ScriptCall<Long> deductLater(@Key("stock:<sku>") String sku, @Arg int quantity);
    }

    @RedisScriptScan
    @ImportAutoConfiguration(RedisScriptsAutoConfiguration.class)
    static class Scripts {}
}
