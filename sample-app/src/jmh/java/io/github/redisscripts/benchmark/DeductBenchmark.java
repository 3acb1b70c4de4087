package io.github.redisscripts.benchmark;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.util.Assert;

/** What JMH times. {@link Comparison} gives it the client and the server. */
@State(Scope.Benchmark)
public class DeductBenchmark {

    @Param("scripts")
    public String name;

    @Param("0")
    public int port;

    // Fields, so that the compiler cannot fold the building of keys and arguments away.
    public String sku = Workload.SKU;
    public int quantity = 1;

    private Client client;

    @Setup
    public void connect() {
        client = Client.of(name, port);
        long first = client.deduct(sku, quantity);
        Assert.state(client.deductMany(sku, quantity, 2) == 2 * first - 3, () -> name + " does not deduct");
    }

    @TearDown
    public void disconnect() {
        client.close();
    }

    @Benchmark
    public long call() {
        return client.deduct(sku, quantity);
    }

    @Benchmark
    public long pipeline() {
        return client.deductMany(sku, quantity, Workload.PIPELINE);
    }

    @Benchmark
    public long async() {
        return ((ScriptsClient) client).deductAsync(sku, quantity, Workload.PIPELINE);
    }

    @Benchmark
    public long transaction() {
        return client.deductTwiceInATransaction(sku, quantity);
    }
}
