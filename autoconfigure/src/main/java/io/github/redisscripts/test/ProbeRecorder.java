package io.github.redisscripts.test;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.execution.Probe;
import io.github.redisscripts.internal.lua.SourceLocation;
import io.github.redisscripts.internal.program.CoverageCounter;
import io.github.redisscripts.internal.program.ProbeReport;
import io.github.redisscripts.internal.program.ProbeWrapper;
import io.github.redisscripts.internal.program.Program;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.util.function.ThrowingFunction;

/** Collects what calls report to a {@link ScriptProbe}. It may be called from any thread. */
final class ProbeRecorder implements Probe {

    /** By file, since several methods may share a file or include one. */
    private final Map<String, FileCoverage> files = new TreeMap<>();

    private final Map<Program, Watched> programs = new HashMap<>();
    private final TouchedKeys keys = new TouchedKeys();
    private @Nullable Instant time;
    private Duration ahead = Duration.ZERO;
    private long calls;
    private List<ScriptProbe.Step> trace = List.of();

    @Override
    public synchronized void add(Program program, RedisConnectionFactory factory) {
        Map<String, String> paths = new HashMap<>();
        List<LongConsumer> totals = new ArrayList<>();
        for (CoverageCounter counter : program.counters()) {
            String path = paths.computeIfAbsent(
                    counter.location().file(), ThrowingFunction.of(name -> SourcePaths.of(name, program.script())));
            totals.add(
                    path.isEmpty()
                            ? count -> {}
                            : files.computeIfAbsent(path, unused -> new FileCoverage())
                                    .totalOf(counter));
        }
        programs.put(program, new Watched(totals, factory));
        keys.touch(factory, List.of());
    }

    @Override
    public synchronized String clock() {
        return ProbeWrapper.clock(time, ahead);
    }

    @Override
    public Consumer<ProbeReport> start(Program program, List<byte[]> declared) {
        keys.catchUp(factoryOf(program), declared);
        return begin(program);
    }

    private synchronized RedisConnectionFactory factoryOf(Program program) {
        return requireNonNull(programs.get(program)).factory();
    }

    private synchronized Consumer<ProbeReport> begin(Program program) {
        long call = ++calls;
        trace = List.of();
        return report -> record(call, program, report);
    }

    synchronized void setTime(@Nullable Instant time) {
        this.time = time;
        this.ahead = Duration.ZERO;
    }

    void advance(Duration duration) {
        // Outside the lock, which the event loop that brings Redis's answers may be waiting for.
        keys.age(duration);
        synchronized (this) {
            time = time != null ? time.plus(duration) : null;
            ahead = ahead.plus(duration);
        }
    }

    synchronized List<ScriptProbe.Step> trace() {
        return trace;
    }

    synchronized String lcov() {
        return files.entrySet().stream()
                .map(file -> file.getValue().toLcov(file.getKey()))
                .collect(Collectors.joining());
    }

    private synchronized void record(long call, Program program, ProbeReport report) {
        Watched watched = requireNonNull(programs.get(program));
        report.counts()
                .forEach((number, count) -> watched.counters().get(number).accept(count));
        keys.touch(watched.factory(), report.keys());
        // The nodes of a cluster may answer a pipeline in any order.
        if (call == calls) {
            trace = report.commands().stream()
                    .map(command -> stepOf(command, program))
                    .toList();
        }
    }

    private static ScriptProbe.Step stepOf(ProbeReport.Command command, Program program) {
        SourceLocation location = program.locate(command.line());
        List<String> words = command.words().isEmpty() ? List.of("") : command.words();
        String error = command.reply() instanceof ProbeReport.ErrorReply failure ? failure.text() : null;
        return new ScriptProbe.Step(
                command.number(),
                location != null ? location.file() : program.script().name(),
                location != null ? location.line() : 0,
                words.get(0),
                words.subList(1, words.size()),
                error == null ? command.reply() : null,
                error);
    }

    /** Where a program's reports go: the total of each of its counters, and the factory whose servers have its keys. */
    private record Watched(List<LongConsumer> counters, RedisConnectionFactory factory) {}
}
