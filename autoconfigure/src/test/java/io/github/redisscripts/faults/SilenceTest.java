package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.autoconfigure.Lua;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientPauseMode;

/** Connections that get no replies. Only the one that is itself at fault is replaced. */
@Execution(ExecutionMode.CONCURRENT)
class SilenceTest extends OwnServerTest {

    @RedisScript
    interface Slow {

        @Lua("""
                local stop = redis.call('TIME')[1] + ARGV.seconds
                while tonumber(redis.call('TIME')[1]) < stop do end
                return redis.call('INCR', KEYS.key)""")
        @Script(unchecked = "blocks-server")
        long countAfter(@Key String key, @Arg int seconds);
    }

    @Test
    void silentConnectionIsReplacedAndTheApplicationsOwnIsLeftAlone() {
        Counter counter = app.with("redis-scripts.timeout=1h").start(Counter.class);
        proxy.silenceOpenConnections();
        long theirs = sharedConnection().sync().clientId();
        CompletableFuture<Long> once = counter.countAsync("once");

        assertThat(counter.countAtLeastOnce("again")).isOne();
        assertThatThrownBy(once::join)
                .cause()
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("went silent");
        assertThat(counter.count("k")).isOne();
        assertThat(sharedConnection().sync().clientId()).isEqualTo(theirs);
    }

    @ParameterizedTest
    @ValueSource(strings = {"script", "function"})
    void serverThatRunsASlowScriptKeepsItsConnection(String mode) {
        in(mode);
        if (mode.equals("function")) {
            redis.run(jedis -> jedis.aclSetUser("default", "-eval"));
        }
        assertThat(app.start(Slow.class).countAfter("k", 8)).isOne();
        assertThat(proxy.accepted()).as("connections, the probes included").isGreaterThan(1);
    }

    @Test
    void oneSilentConnectionTakesTheIdleOnesOfItsNodeWithIt() {
        Counter counter = app.start(Counter.class);
        redis.run(jedis -> jedis.clientPause(60_000, ClientPauseMode.WRITE));
        List<CompletableFuture<Long>> filling = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> send(Way.TRANSACTION, counter.countCall("k")), task -> new Thread(task).start()))
                .limit(4)
                .toList();
        waitUntil(
                "the pool has four connections",
                () -> redis.info("blocked_clients").equals("4"));
        redis.run(Jedis::clientUnpause);
        filling.forEach(CompletableFuture::join);
        proxy.silenceOpenConnections();
        int before = proxy.accepted();

        assertThat(send(Way.TRANSACTION, counter.countCall("k"))).isEqualTo(5);
        assertThat(counter.count("k"))
                .as("a call on the shared connection, which was silent too")
                .isEqualTo(6);
        assertThat(proxy.accepted() - before)
                .as("one probe, and the two connections that were needed")
                .isEqualTo(3);
    }

    @Test
    void serverThatPausesWritesKeepsItsConnection() {
        Counter counter = app.start(Counter.class);
        redis.run(jedis -> jedis.clientPause(60_000, ClientPauseMode.WRITE));
        CompletableFuture<Long> call = counter.countAsync("k");
        waitUntil("three probes have been sent", () -> proxy.accepted() >= 4);
        redis.run(Jedis::clientUnpause);
        assertThat(call.join()).isOne();
    }

    @Test
    void frozenServerKeepsItsConnection() {
        Counter counter = app.start(Counter.class);
        redis.freeze();
        CompletableFuture<Long> call = counter.countAsync("k");
        waitUntil("a probe has been sent", () -> proxy.accepted() > 1);
        redis.thaw();
        assertThat(call.join()).isOne();
    }
}
