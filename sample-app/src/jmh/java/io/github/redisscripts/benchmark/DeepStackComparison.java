package io.github.redisscripts.benchmark;

import io.github.redisscripts.benchmark.ScriptsClient.Stock;
import io.github.redisscripts.sample.local.LocalRedis;
import io.github.redisscripts.transport.TemplateBatchGuard;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleSupplier;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.data.redis.core.StringRedisTemplate;

/**
 * Compares what a call costs its own thread at stack depth 150, in a Lettuce and in a Jedis application. With Jedis,
 * as with Redisson, {@link TemplateBatchGuard} has to look at the stack.
 */
public final class DeepStackComparison {

    private static final int DEPTH = 150;
    private static final int CALLS = 5_000;
    private static final int WARM_UP_TURNS = 10;
    private static final int MEASURED_TURNS = 15;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private DeepStackComparison() {}

    public static void main(String[] arguments) throws Exception {
        try (LocalRedis redis = new LocalRedis();
                AnnotationConfigApplicationContext lettuce = application("lettuce", redis.port());
                AnnotationConfigApplicationContext jedis = application("jedis", redis.port())) {
            lettuce.getBean(StringRedisTemplate.class).opsForValue().set("stock:deep", "1000000000");
            List<Double> withLettuce = new ArrayList<>();
            List<Double> withJedis = new ArrayList<>();
            for (int turn = 0; turn < WARM_UP_TURNS + MEASURED_TURNS; turn++) {
                withLettuce.add(turnOf(lettuce.getBean(Stock.class)));
                withJedis.add(turnOf(jedis.getBean(Stock.class)));
            }
            System.out.printf(
                    Locale.ROOT,
                    "CPU of the calling thread: Lettuce %.1f us, Jedis %.1f us, ratio %.2f%n",
                    median(withLettuce),
                    median(withJedis),
                    median(withJedis) / median(withLettuce));
        }
    }

    private static AnnotationConfigApplicationContext application(String client, int port) {
        AnnotationConfigApplicationContext context = Contexts.on(port, Actuator.ABSENT);
        TestPropertyValues.of("spring.data.redis.client-type=" + client).applyTo(context);
        context.register(Contexts.Scripts.class);
        context.refresh();
        return context;
    }

    private static double turnOf(Stock stock) {
        return atDepth(DEPTH, () -> microsPerCall(stock));
    }

    private static double atDepth(int depth, DoubleSupplier work) {
        return depth == 0 ? work.getAsDouble() : atDepth(depth - 1, work);
    }

    private static double microsPerCall(Stock stock) {
        long start = THREADS.getCurrentThreadCpuTime();
        for (int i = 0; i < CALLS; i++) {
            stock.deduct("deep", 1);
        }
        return (THREADS.getCurrentThreadCpuTime() - start) / 1_000.0 / CALLS;
    }

    private static double median(List<Double> turns) {
        return turns.stream().skip(WARM_UP_TURNS).sorted().toList().get(MEASURED_TURNS / 2);
    }
}
