package io.github.redisscripts.benchmark;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;
import org.springframework.util.Assert;

/** One run of one client at one kind of work. The p99 is of a call, or of a whole pipeline. */
record Measurement(double callsPerSecond, double p99Micros, double cpuMicros, double bytes) {

    /** In a JVM of its own. */
    static Measurement ofJava(String client, Work work, int port) throws RunnerException {
        RunResult run = new Runner(options(DeductBenchmark.class, work.method, work, port)
                        .param("name", client)
                        // A pipeline runs some 30 times a second, so the compiler needs longer to settle.
                        .warmupIterations(work.callsAtOnce > 1 ? 10 : 4)
                        .warmupTime(TimeValue.seconds(2))
                        .measurementIterations(2)
                        .measurementTime(TimeValue.seconds(2))
                        .build())
                .runSingle();
        return of(work, run.getPrimaryResult(), run.getSecondaryResults());
    }

    /** All but the length of the run. */
    static ChainedOptionsBuilder options(Class<?> benchmark, String method, Work work, int port) {
        return new OptionsBuilder()
                .include(benchmark.getName() + "." + method)
                .param("port", Integer.toString(port))
                .threads(work.threads)
                .mode(Mode.SampleTime)
                .timeUnit(TimeUnit.MICROSECONDS)
                .forks(1)
                .jvmArgs("-Xms1g", "-Xmx1g")
                .addProfiler(GCProfiler.class)
                .addProfiler(CpuProfiler.class)
                .verbosity(VerboseMode.SILENT)
                .shouldFailOnError(true);
    }

    @SuppressWarnings("rawtypes") // As JMH declares it.
    static Measurement of(Work work, Result<?> sampled, Map<String, Result> profiled) {
        Statistics times = sampled.getStatistics();
        return new Measurement(
                1e6 * work.threads * work.callsAtOnce / times.getMean(),
                times.getPercentile(99),
                profiled.get(CpuProfiler.LABEL).getScore() / work.callsAtOnce,
                profiled.get("gc.alloc.rate.norm").getScore() / work.callsAtOnce);
    }

    /** The median of each figure by itself. */
    static Measurement median(List<Measurement> runs) {
        return new Measurement(
                median(runs, Measurement::callsPerSecond),
                median(runs, Measurement::p99Micros),
                median(runs, Measurement::cpuMicros),
                median(runs, Measurement::bytes));
    }

    private static double median(List<Measurement> runs, ToDoubleFunction<Measurement> figure) {
        double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    static Measurement ofRedisBenchmark(Work work, int port) throws IOException, InterruptedException {
        int calls = work == Work.ONE_CALLER ? 150_000 : work == Work.MANY_CALLERS ? 500_000 : 1_200_000;
        String command = "redis-benchmark --csv -h %s -p %d -c %d -P %d -n %d evalsha %s 1 %s 1"
                .formatted(
                        Client.HOST,
                        port,
                        work == Work.ASYNC ? 4 : work.threads,
                        work == Work.ASYNC ? Workload.IN_FLIGHT / 4 : work.callsAtOnce,
                        calls,
                        Workload.sha(Workload.SCRIPT),
                        Workload.KEY);
        Process process =
                new ProcessBuilder(command.split(" ")).redirectErrorStream(true).start();
        List<String> lines = process.inputReader().lines().toList();
        Assert.state(process.waitFor() == 0, () -> String.join("\n", lines));
        // The columns: test, calls a second, then the mean, least, p50, p95, p99 and greatest latency in ms.
        String[] row = lines.get(lines.size() - 1).replace("\"", "").split(",", -1);
        // It times a pipeline to its first reply, which is not what the others' p99 means.
        double p99 = work.callsAtOnce > 1 ? Double.NaN : Double.parseDouble(row[6]) * 1e3;
        return new Measurement(Double.parseDouble(row[1]), p99, Double.NaN, Double.NaN);
    }
}
