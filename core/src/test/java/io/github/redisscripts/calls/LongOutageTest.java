package io.github.redisscripts.calls;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.factory.RedisScriptFactory;
import io.github.redisscripts.servers.RedisServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** A call that does not wait says so, which these tests read in place of a clock. */
class LongOutageTest {

    private static final String COUNT = "return redis.call('INCR', KEYS.key)";
    private static final String AT_ONCE = "the call did not wait";

    @AutoClose
    private final RedisServer server = RedisServer.start();

    @AutoClose
    private final Scripts scripts = new Scripts(server);

    private final RedisScriptFactory factory = scripts.open(scripts.builder());
    private final Counter counter = factory.create(Counter.class);

    @RedisScript
    interface Counter {
        @Script(source = COUNT, timeout = "300ms")
        ScriptCall<Long> hurried(@Key String key);

        @Script(source = COUNT, timeout = "10m")
        ScriptCall<Long> patient(@Key String key);
    }

    private void awaitCallsThatDoNotWait() {
        waitUntil(
                "calls fail at once",
                () -> catchThrowable(counter.hurried("k")::execute).getMessage().contains(AT_ONCE));
    }

    @Test
    void callsStopWaitingOnceTheOutageIsOlderThanTheirOwnTimeout() {
        server.stop();
        awaitCallsThatDoNotWait();
        CompletableFuture<Long> patient = counter.patient("other").executeAsync();

        List<ScriptCall<Long>> two = List.of(counter.hurried("k"), counter.hurried("k"));
        assertThat(List.<ThrowingCallable>of(
                        two.get(0)::execute,
                        factory.pipeline(two).get(1)::get,
                        factory.transaction(two).get(1)::get))
                .allSatisfy(call -> assertThatThrownBy(call)
                        .isInstanceOf(ScriptNotRunException.class)
                        .hasMessageContaining(AT_ONCE));
        assertThatThrownBy(counter.hurried("k").executeAsync()::join).hasMessageContaining(AT_ONCE);
        assertThat(patient).isNotDone();

        server.restart();
        assertThat(patient.join()).isOne();
    }

    @Test
    void reconnectsThoughNoCallWaits() {
        server.stop();
        awaitCallsThatDoNotWait();

        server.restart();

        waitUntil("it has reconnected", () -> server.ask(Jedis::clientList).contains("cmd=hello"));
        waitUntil("calls run again", () -> counter.hurried("k").execute() > 0);
    }

    @Test
    void serverThatAnswersNobodyIsAnOutageToo() {
        server.freeze();
        try {
            awaitCallsThatDoNotWait();
            assertThatThrownBy(counter.hurried("unsent")::execute).isInstanceOf(ScriptNotRunException.class);
        } finally {
            server.thaw();
        }

        assertThat(counter.patient("unsent").execute()).isOne();
    }
}
