package io.github.redisscripts.test;

import io.github.redisscripts.execution.Probe;
import io.github.redisscripts.lua.SourceLocation;
import io.github.redisscripts.program.ProbeReport;
import io.github.redisscripts.program.ProbeWrapper;
import io.github.redisscripts.program.Program;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Collects what calls report to a {@link ScriptProbe}. It may be called from any thread. */
final class ProbeRecorder implements Probe {

    private final Coverage coverage = new Coverage();
    private final TouchedKeys keys = new TouchedKeys();
    private @Nullable Instant time;
    private Duration ahead = Duration.ZERO;
    private long calls;
    private List<ScriptProbe.Step> trace = List.of();

    @Override
    public synchronized void add(Program program) {
        coverage.add(program);
    }

    @Override
    public void runsOn(Program program, RedisConnectionFactory factory) {
        keys.register(program, factory);
    }

    @Override
    public synchronized String clock() {
        return ProbeWrapper.clock(time, ahead);
    }

    @Override
    public synchronized Consumer<ProbeReport> start(Program program) {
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
        return coverage.toLcov();
    }

    private synchronized void record(long call, Program program, ProbeReport report) {
        coverage.count(program, report.counts());
        keys.add(program, report.keys());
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
}
