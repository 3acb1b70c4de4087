package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.HOST;
import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.factory.RedisScriptFactory.Preload;
import io.github.redisscripts.servers.RedisSentinel;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TcpProxy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientPauseMode;

/** Failovers behind Sentinel. Each test has servers of its own. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("lettuce")
class SentinelTest {

    @Test
    void callThatIsStillRunningWhenAFailoverBeginsIsNotBelieved() {
        try (RedisSentinel servers = RedisSentinel.start();
                Scripts fixture = new Scripts().on(servers).timeout(Duration.ofHours(1))) {
            Counter counter = fixture.start(Counter.class);
            // The master stays the same, so only the start of the failover can end the call.
            servers.replica().run(jedis -> jedis.aclSetUser("default", "-slaveof", "-replicaof"));
            servers.master().run(jedis -> jedis.clientPause(60_000, ClientPauseMode.WRITE));
            CompletableFuture<Long> running = counter.countAsync("k");
            waitUntil(
                    "it has reached Redis",
                    () -> servers.master().ask(Jedis::clientList).contains("cmd=evalsha"));
            servers.beginFailover(0);

            assertThatThrownBy(running::join)
                    .cause()
                    .isInstanceOf(OutcomeUnknownException.class)
                    .hasMessageContaining("replacing the master");
            assertThat(servers.replica().info("role")).isEqualTo("slave");
        }
    }

    @Test
    void holdEndsByItselfWhenItsSentinelDies() {
        try (RedisSentinel servers = RedisSentinel.start();
                Scripts fixture = new Scripts().on(servers)) {
            Counter counter = fixture.start(Counter.class);
            servers.replica().run(jedis -> jedis.aclSetUser("default", "-slaveof", "-replicaof"));
            servers.beginFailover(0);
            waitUntil(
                    "writes are held",
                    () -> catchThrowable(() -> counter.countBriefly("probe")) instanceof ScriptNotRunException);
            servers.sentinel(0).stop();
            assertThat(counter.count("k")).isOne();
        }
    }

    @Test
    void failoverIsFollowedThoughItsEventsAreLost() {
        try (RedisSentinel servers = RedisSentinel.start();
                TcpProxy sentinel = new TcpProxy(servers.sentinel(0));
                Scripts fixture = new Scripts().onSentinels(HOST + ":" + sentinel.port())) {
            sentinel.rewriteReplies(reply -> reply.contains("\r\nmessage\r\n") ? reply.replace("main", "else") : reply);
            Counter counter = fixture.start(Counter.class);
            servers.beginFailover(0);
            servers.awaitSwitch(0);
            waitUntil(
                    "calls reach the new master",
                    () -> counter.count("k") > 0 && servers.replica().calls("evalsha") > 0);
            assertThat(servers.master().info("role"))
                    .as("the old master, which Sentinel demotes much later")
                    .isEqualTo("master");
        }
    }

    @Test
    void frozenMasterIsLeftAndGetsNothingNewWhenItResumes() {
        try (RedisSentinel servers = RedisSentinel.start(3);
                Scripts fixture = new Scripts().on(servers).timeout(Duration.ofHours(1))) {
            Counter counter = fixture.start(Counter.class);
            counter.count("k");
            servers.awaitReplication();
            servers.master().freeze();
            CompletableFuture<Long> inFlight = counter.countAsync("in-flight");

            assertThat(counter.read("k")).isOne();
            assertThatThrownBy(inFlight::join).hasCauseInstanceOf(OutcomeUnknownException.class);
            assertThat(counter.count("k")).isEqualTo(2);
            servers.master().thaw();
            assertThat(counter.count("k")).isEqualTo(3);
            assertThat(servers.replica().<String>ask(jedis -> jedis.get("k"))).isEqualTo("3");
        }
    }

    @Test
    void frozenSentinelDelaysNothing() {
        try (RedisSentinel servers = RedisSentinel.start(3);
                Scripts fixture = new Scripts()
                        .onSentinels(
                                servers.sentinel(0).address(),
                                servers.sentinel(1).address())) {
            servers.sentinel(0).freeze();
            assertThat(fixture.timeout(Duration.ofSeconds(5))
                            .preload(Preload.OFF)
                            .start(Counter.class)
                            .count("k"))
                    .isOne();
        }
    }

    @Test
    void unknownMasterNameIsSaid() {
        try (RedisServer sentinel = RedisServer.sentinel();
                Scripts fixture = new Scripts().onSentinels(sentinel.address())) {
            Counter counter = fixture.start(Counter.class);
            assertThatThrownBy(() -> counter.count("k"))
                    .isInstanceOf(ScriptNotRunException.class)
                    .hasMessageContaining("no master named 'main'");
        }
    }
}
