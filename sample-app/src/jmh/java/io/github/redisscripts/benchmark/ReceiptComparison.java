package io.github.redisscripts.benchmark;

import io.github.redisscripts.benchmark.ReceiptBenchmark.Kind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.util.ListStatistics;
import org.openjdk.jmh.util.Statistics;

/**
 * Compares the library's receipts with a hand-written one. They differ by less than one run differs from the next, so
 * they take short turns in one JVM, and each turn is compared with the hand-written turn before it.
 */
final class ReceiptComparison {

    static final String NAME = "receipts";

    private static final Work WORK = Work.MANY_CALLERS;
    private static final TimeValue TURN = TimeValue.milliseconds(100);
    private static final int WARM_UP_TURNS = 35 * Kind.values().length;
    private static final int MEASURED_TURNS = 50 * Kind.values().length;

    private final Map<Kind, List<Measurement>> turns = new EnumMap<>(Kind.class);

    void measureRound(int port) throws RunnerException {
        RunResult run = new Runner(Measurement.options(ReceiptBenchmark.class, "call", WORK, port)
                        .warmupIterations(WARM_UP_TURNS)
                        .warmupTime(TURN)
                        .measurementIterations(MEASURED_TURNS)
                        .measurementTime(TURN)
                        .build())
                .runSingle();
        int iteration = WARM_UP_TURNS;
        for (IterationResult turn : run.getAggregatedResult().getIterationResults()) {
            turns.computeIfAbsent(Kind.ofIteration(iteration++), unused -> new ArrayList<>())
                    .add(Measurement.of(WORK, turn.getPrimaryResult(), turn.getSecondaryResults()));
        }
    }

    void print() {
        System.out.printf(
                "%n| Receipt | Calls/s | Of the hand-written | Middle half | p99, us |%n" + "|---|--:|--:|--:|--:|%n");
        turns.forEach((kind, measured) -> {
            Measurement median = Measurement.median(measured);
            Statistics ratios = ratios(measured, turns.get(Kind.HAND_WRITTEN));
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %,.0f | %.3f | %.2f to %.2f | %,.0f |%n",
                    kind,
                    median.callsPerSecond(),
                    ratios.getPercentile(50),
                    ratios.getPercentile(25),
                    ratios.getPercentile(75),
                    median.p99Micros());
        });
    }

    private static Statistics ratios(List<Measurement> measured, List<Measurement> handWritten) {
        return new ListStatistics(IntStream.range(0, measured.size())
                .mapToDouble(i ->
                        measured.get(i).callsPerSecond() / handWritten.get(i).callsPerSecond())
                .toArray());
    }
}
