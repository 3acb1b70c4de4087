package io.github.redisscripts.execution;

import io.github.redisscripts.program.ProbeReport;
import io.github.redisscripts.program.Program;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Watches scripts for a test. An application has none. */
public interface Probe {

    /** Called at startup for each method's program, whether or not it will ever run. */
    void add(Program program);

    /** What {@code TIME} returns to a call that starts now; null for Redis's own time. */
    @Nullable Instant time();

    /** Called when a call starts. The result takes the call's report, if Redis sends one. */
    Consumer<ProbeReport> start(Program program);
}
