package io.github.redisscripts.internal.execution;

import io.github.redisscripts.internal.program.ProbeReport;
import io.github.redisscripts.internal.program.ProbeWrapper;
import io.github.redisscripts.internal.program.Program;
import java.util.List;
import java.util.function.Consumer;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Watches scripts for a test. An application has none. */
public interface Probe {

    /** Called at startup for each method's program, with the connection factory whose servers hold its keys. */
    void add(Program program, RedisConnectionFactory factory);

    /** The {@linkplain ProbeWrapper#clock clock} of a call that starts now. */
    String clock();

    /** Called when a call with these keys starts. The result takes the call's report, if Redis sends one. */
    Consumer<ProbeReport> start(Program program, List<byte[]> keys);
}
