package io.github.redisscripts.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.sample.local.LocalRedis;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.io.ClassPathResource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;

/**
 * Compares the server's time for a script as the library loads it with that for the same file by plain EVALSHA. One
 * client sends both, in turns, and the time is that of {@code INFO commandstats}.
 */
public final class ServerTime {

    private static final int CALLS = 2_000;
    private static final int WARM_UP_TURNS = 20;
    private static final int TURNS = 200;
    private static final Pattern MICROS = Pattern.compile("cmdstat_evalsha:calls=\\d+,usec=(\\d+)");
    private static final String JOB = "{\"id\":4711,\"name\":\"send-mail\",\"to\":\"ann@example.com\",\"attempts\":0,"
            + "\"created\":1798706889123,\"priority\":0.5,\"tags\":[\"mail\",\"welcome\"]}";

    private ServerTime() {}

    public static void main(String[] arguments) throws Exception {
        try (LocalRedis redis = new LocalRedis();
                Jedis jedis = new Jedis(Client.HOST, redis.port());
                AnnotationConfigApplicationContext context = Contexts.withScripts(redis.port(), Actuator.ABSENT)) {
            Scripts scripts = context.getBean(Scripts.class);
            jedis.mset("stock", "1000000000000", "job", JOB);
            System.out.printf("| Script | Plain, us | Here, us | Ratio | Middle half |%n|---|--:|--:|--:|--:|%n");
            compare(jedis, "deduct", "stock", scripts::deduct);
            compare(jedis, "number-key", "window", scripts::numberKey);
            compare(jedis, "limit", "window", scripts::limit);
            compare(jedis, "named-usage", "stock", scripts::namedUsage);
            compare(jedis, "usage", "stock", scripts::usage);
            compare(jedis, "edit-json", "job", scripts::editJson);
        }
    }

    private static void compare(Jedis jedis, String file, String key, BiConsumer<String, Integer> method)
            throws IOException {
        String plain = jedis.scriptLoad(new ClassPathResource("benchmark/" + file + ".lua").getContentAsString(UTF_8));
        String ours = shaSentBy(jedis, () -> method.accept(key, 1));
        double[] plainTimes = new double[TURNS];
        double[] ourTimes = new double[TURNS];
        double[] ratios = new double[TURNS];
        for (int turn = -WARM_UP_TURNS; turn < TURNS; turn++) {
            int i = Math.max(turn, 0);
            plainTimes[i] = microsOf(jedis, plain, key);
            ourTimes[i] = microsOf(jedis, ours, key);
            ratios[i] = ourTimes[i] / plainTimes[i];
        }
        Arrays.sort(plainTimes);
        Arrays.sort(ourTimes);
        Arrays.sort(ratios);
        System.out.printf(
                Locale.ROOT,
                "| %s | %.2f | %.2f | %.3f | %.2f to %.2f |%n",
                file,
                plainTimes[TURNS / 2],
                ourTimes[TURNS / 2],
                ratios[TURNS / 2],
                ratios[TURNS / 4],
                ratios[TURNS * 3 / 4]);
    }

    private static String shaSentBy(Jedis jedis, Runnable call) {
        call.run();
        jedis.configSet("slowlog-log-slower-than", "0");
        call.run();
        jedis.configSet("slowlog-log-slower-than", "-1");
        return jedis.slowlogGet().stream()
                .filter(entry -> entry.getArgs().get(0).equalsIgnoreCase("EVALSHA"))
                .findFirst()
                .orElseThrow()
                .getArgs()
                .get(1);
    }

    private static double microsOf(Jedis jedis, String sha, String key) {
        jedis.configResetStat();
        try (Pipeline pipeline = jedis.pipelined()) {
            for (int i = 0; i < CALLS; i++) {
                pipeline.evalsha(sha, 1, key, "1");
            }
        }
        String stats = jedis.info("commandstats");
        Matcher micros = MICROS.matcher(stats);
        if (!micros.find() || !jedis.info("stats").contains("total_error_replies:0")) {
            throw new IllegalStateException("The script did not run: " + stats);
        }
        return Double.parseDouble(micros.group(1)) / CALLS;
    }

    record Usage(long left, long spent) {}

    @RedisScript(unchecked = {"unused", "missing-value", "reply-shape"})
    interface Scripts {
        long deduct(@Key String key, @Arg int quantity);

        long numberKey(@Key String key, @Arg int seconds);

        long limit(@Key String key, @Arg int seconds);

        Usage namedUsage(@Key String key, @Arg int spent);

        Usage usage(@Key String key, @Arg int spent);

        long editJson(@Key String key, @Arg int attempts);
    }
}
