package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.TestScheduler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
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
                local stop = redis.call('TIME')[1] + 60
                while tonumber(redis.call('TIME')[1]) < stop do end""")
        @Script(unchecked = "blocks-server")
        CompletableFuture<Void> spin();

        @Lua("redis.call('SET', KEYS.key, ARGV.value) return #ARGV.value")
        CompletableFuture<Long> store(@Key String key, @Arg byte[] value);
    }

    private final TestScheduler clock = new TestScheduler();

    @BeforeEach
    void stopTheClock() {
        fixture.timedBy(clock).timeout(Duration.ofHours(1));
    }

    private <T> CompletableFuture<T> inTransaction(ScriptCall<T> call) {
        return CompletableFuture.supplyAsync(() -> send(Way.TRANSACTION, call), task -> new Thread(task).start());
    }

    private void passChecks(int count) {
        int before = proxy.accepted();
        clock.advanceUntil("new connections have been tried", () -> proxy.accepted() >= before + count);
    }

    @Test
    void silentConnectionIsReplacedAndTheApplicationsOwnIsLeftAlone() {
        Counter counter = fixture.start(Counter.class);
        proxy.silenceOpenConnections();
        long theirs = sharedConnection().sync().clientId();

        CompletableFuture<Long> once = counter.countAsync("once");
        CompletableFuture<Long> again = counter.countAtLeastOnceCall("again").executeAsync();

        assertThat(clock.advanceUntilDone(again)).isOne();
        assertThatThrownBy(once::join)
                .cause()
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("went silent");
        assertThat(counter.count("k")).isOne();
        assertThat(sharedConnection().sync().clientId()).isEqualTo(theirs);
    }

    @Test
    void idleConnectionThatWasForgottenIsReplacedBeforeACallNeedsIt() {
        Counter counter = fixture.start(Counter.class);
        proxy.silenceOpenConnections();

        clock.advanceUntil(
                "a ping has gone unanswered", () -> fixture.connectionCounts().lost() > 0);

        assertThat(clock.advanceUntilDone(counter.countAsync("k"))).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"script", "function"})
    void serverThatRunsASlowScriptKeepsItsConnection(String mode) {
        in(mode);
        if (mode.equals("function")) {
            redis.run(jedis -> jedis.aclSetUser("default", "-eval"));
        }
        CompletableFuture<Void> call = fixture.start(Slow.class).spin();

        passChecks(10);
        redis.run(mode.equals("function") ? Jedis::functionKill : Jedis::scriptKill);

        assertThatThrownBy(call::join)
                .cause()
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContaining("killed");
    }

    @Test
    void oneSilentConnectionTakesTheIdleOnesOfItsNodeWithIt() {
        Counter counter = fixture.start(Counter.class);
        redis.run(jedis -> jedis.clientPause(60_000, ClientPauseMode.WRITE));
        List<CompletableFuture<Long>> filling = Stream.generate(() -> inTransaction(counter.countCall("k")))
                .limit(4)
                .toList();
        waitUntil(
                "the pool has four connections",
                () -> redis.info("blocked_clients").equals("4"));
        redis.run(Jedis::clientUnpause);
        filling.forEach(CompletableFuture::join);
        proxy.silenceOpenConnections();

        assertThat(clock.advanceUntilDone(inTransaction(counter.countCall("k"))))
                .isEqualTo(5);

        assertThat(counter.count("k"))
                .as("a call on the shared connection, which was silent too")
                .isEqualTo(6);
    }

    @Test
    void serverThatPausesWritesKeepsItsConnection() {
        Counter counter = fixture.start(Counter.class);
        redis.run(jedis -> jedis.clientPause(60_000, ClientPauseMode.WRITE));
        CompletableFuture<Long> call = counter.countAsync("k");

        passChecks(2);
        redis.run(Jedis::clientUnpause);

        assertThat(call.join()).isOne();
    }

    @Test
    void frozenServerKeepsItsConnection() {
        Counter counter = fixture.start(Counter.class);
        redis.freeze();
        CompletableFuture<Long> call = counter.countAsync("k");

        passChecks(1);
        clock.pass(Duration.ofSeconds(5));
        redis.thaw();

        assertThat(call.join()).isOne();
    }

    @Test
    void slowUploadIsNotTakenForSilence() {
        Slow slow = fixture.start(Slow.class);
        proxy.holdRequests(request -> request.contains("\0\0\0"));
        CompletableFuture<Long> call = slow.store("k", new byte[4_000_000]);

        clock.pass(Duration.ofSeconds(20));
        proxy.releaseRequests();

        assertThat(call.join()).isEqualTo(4_000_000);
    }
}
