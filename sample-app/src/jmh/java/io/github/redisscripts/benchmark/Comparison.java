package io.github.redisscripts.benchmark;

import io.github.redisscripts.sample.local.LocalRedis;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;

/** Measures every client on one server, in rounds so that a slow minute falls on all alike, and prints the medians. */
public final class Comparison {

    private static final String LIMIT = "redis-benchmark";

    private Comparison() {}

    /** Takes the number of rounds, and a regular expression that selects cases such as "64 callers: jedis". */
    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        Pattern selection = Pattern.compile(arguments[1]);
        Map<Case, List<Measurement>> results = new LinkedHashMap<>();
        cases().filter(one -> selection.matcher(one.toString()).find())
                .forEach(one -> results.put(one, new ArrayList<>()));
        ReceiptComparison receipts = new ReceiptComparison();
        boolean withReceipts = selection.matcher(ReceiptComparison.NAME).find();
        try (LocalRedis redis = new LocalRedis()) {
            try (Jedis jedis = new Jedis(Client.HOST, redis.port())) {
                jedis.scriptLoad(Workload.SCRIPT);
                System.out.println(platform(jedis));
            }
            for (int round = 1; round <= rounds; round++) {
                for (Case one : results.keySet()) {
                    resetData(redis.port());
                    Measurement measured = one.client().equals(LIMIT)
                            ? Measurement.ofRedisBenchmark(one.work(), redis.port())
                            : Measurement.ofJava(one.client(), one.work(), redis.port());
                    results.get(one).add(measured);
                    System.out.printf(
                            Locale.ROOT, "Round %d, %s: %,.0f calls/s%n", round, one, measured.callsPerSecond());
                }
                if (withReceipts) {
                    resetData(redis.port());
                    receipts.measureRound(redis.port());
                }
            }
            if (selection.matcher(DeepStackComparison.NAME).find()) {
                DeepStackComparison.run(redis.port());
            }
        }
        if (!results.isEmpty()) {
            System.out.printf(
                    "%n| Work | Client | Calls/s | Least to most | p99, us | CPU, us/call | Bytes/call |%n|---|---|--:|--:|--:|--:|--:|%n");
            results.forEach(Comparison::print);
        }
        if (withReceipts) {
            receipts.print();
        }
    }

    static String platform(Jedis jedis) {
        String version = jedis.info("server")
                .lines()
                .filter(line -> line.startsWith("redis_version"))
                .findFirst()
                .orElseThrow();
        return "%s, Java %s, %d %s cores"
                .formatted(
                        version,
                        Runtime.version(),
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("os.arch"));
    }

    private static Stream<Case> cases() {
        return Stream.of(Work.values()).flatMap(work -> clientsFor(work).map(client -> new Case(work, client)));
    }

    private static Stream<String> clientsFor(Work work) {
        return switch (work) {
            case ASYNC -> Stream.of("scripts", LIMIT);
            case FEW_TRANSACTIONS -> Stream.of("scripts", "template", "jedis");
            case MANY_TRANSACTIONS -> Stream.of("scripts");
            case ONE_CALLER -> allClientsAnd();
            case PIPELINE -> allClientsAnd("scripts, redis.script off");
            case MANY_CALLERS ->
                allClientsAnd(
                        "scripts, Actuator",
                        "template, Actuator",
                        "template, WATCH and MULTI",
                        "lettuce, 4 KB by EVALSHA",
                        "lettuce, 4 KB by EVAL");
        };
    }

    private static Stream<String> allClientsAnd(String... more) {
        return Stream.concat(
                Stream.of("scripts", "template", "lettuce", "jedis", "redisson", "glide", LIMIT), Stream.of(more));
    }

    /** Removes the receipts of the round before. */
    private static void resetData(int port) {
        try (Jedis jedis = new Jedis(Client.HOST, port, 60_000)) {
            jedis.flushAll();
            jedis.set(Workload.KEY, Long.toString(Workload.STOCK));
        }
    }

    private static void print(Case one, List<Measurement> runs) {
        DoubleSummaryStatistics speeds =
                runs.stream().mapToDouble(Measurement::callsPerSecond).summaryStatistics();
        Measurement median = Measurement.median(runs);
        String row = String.format(
                Locale.ROOT,
                "| %s | %s | %,.0f | %,.0f to %,.0f | %,.0f | %.1f | %,.0f |",
                one.work().label,
                one.client(),
                median.callsPerSecond(),
                speeds.getMin(),
                speeds.getMax(),
                median.p99Micros(),
                median.cpuMicros(),
                median.bytes());
        System.out.println(row.replace("NaN", ""));
    }

    private record Case(Work work, String client) {

        @Override
        public String toString() {
            return work.label + ": " + client;
        }
    }
}
