package io.github.redisscripts.benchmark;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import java.util.UUID;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.context.ConfigurableApplicationContext;

/** What JMH times for {@link ReceiptComparison}. Each iteration takes the next kind of receipt. */
@State(Scope.Benchmark)
public class ReceiptBenchmark {

    @Param("0")
    public int port;

    // Fields, so that the compiler cannot fold the building of keys and arguments away.
    public String sku = Workload.SKU;
    public int quantity = 1;

    private ConfigurableApplicationContext context;
    private StockWithReceipts stock;
    private Kind kind;
    private int iterations;

    @Setup
    public void connect() {
        context = Contexts.withScripts(port, Actuator.ABSENT);
        stock = context.getBean(StockWithReceipts.class);
    }

    @Setup(Level.Iteration)
    public void takeNextKind() {
        kind = Kind.ofIteration(iterations++);
    }

    @TearDown
    public void disconnect() {
        context.close();
    }

    @Benchmark
    public long call() {
        return switch (kind) {
            case HAND_WRITTEN -> stock.deductWithReceipt(sku, UUID.randomUUID(), quantity);
            case EXACTLY_ONCE -> stock.deductOnce(sku, quantity);
            case REQUEST_ID -> stock.deductRequest(UUID.randomUUID(), sku, quantity);
        };
    }

    enum Kind {
        HAND_WRITTEN,
        EXACTLY_ONCE,
        REQUEST_ID;

        /** Counts from the first iteration of the warm-up. */
        static Kind ofIteration(int iteration) {
            return values()[iteration % values().length];
        }
    }

    @RedisScript
    interface StockWithReceipts {

        @Script(idempotent = true)
        long deductWithReceipt(@Key("stock:<sku>") String sku, @Key("receipt:<id>") UUID id, @Arg int quantity);

        @Script(value = "deduct", exactlyOnce = true)
        long deductOnce(@Key("stock:<sku>") String sku, @Arg int quantity);

        @Script("deduct")
        long deductRequest(@RequestId("deductRequest") UUID id, @Key("stock:<sku>") String sku, @Arg int quantity);
    }
}
