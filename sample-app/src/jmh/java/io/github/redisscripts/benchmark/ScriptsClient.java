package io.github.redisscripts.benchmark;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

final class ScriptsClient implements Client {

    private final AnnotationConfigApplicationContext context;
    private final Stock stock;
    private final RedisScripts batches;

    ScriptsClient(int port, Actuator actuator) {
        context = Contexts.withScripts(port, actuator);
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

    /** Starts a call whenever one has ended, and returns the sum of their results. */
    long deductAsync(String sku, int quantity, int count) {
        Semaphore room = new Semaphore(Workload.IN_FLIGHT);
        List<CompletableFuture<Long>> calls = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            room.acquireUninterruptibly();
            calls.add(stock.deductAsync(sku, quantity).whenComplete((left, failure) -> room.release()));
        }
        return calls.stream().mapToLong(CompletableFuture::join).sum();
    }

    /** A transaction that fails, or waits for longer than its timeout, ends the benchmark. */
    @Override
    public long deductTwiceInATransaction(String sku, int quantity) {
        ScriptCall<Long> call = stock.deductSoon(sku, quantity);
        return batches.transaction(List.of(call, call)).get(1).get();
    }

    @Override
    public void close() {
        context.close();
    }

    @RedisScript
    interface Stock {

        long deduct(@Key("stock:<sku>") String sku, @Arg int quantity);

        @Script("deduct")
        CompletableFuture<Long> deductAsync(@Key("stock:<sku>") String sku, @Arg int quantity);

        @Script(value = "deduct", timeout = "2s")
        ScriptCall<Long> deductSoon(@Key("stock:<sku>") String sku, @Arg int quantity);

        @Script("deduct")
        ScriptCall<Long> deductLater(@Key("stock:<sku>") String sku, @Arg int quantity);
    }
}
