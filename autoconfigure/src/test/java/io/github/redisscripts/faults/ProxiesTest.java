package io.github.redisscripts.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Outcome;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.autoconfigure.RedisScriptsHealthContributorAutoConfiguration;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.Twemproxy;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.health.contributor.HealthIndicator;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientPauseMode;

/** Twemproxy itself, and the words of other proxies and servers, put into the replies of a real Redis. */
class ProxiesTest extends OwnServerTest {

    @Test
    void twemproxyServesCallsReadsPipelinesAndHealthAndRefusesATransaction() throws IOException {
        try (RedisServer second = RedisServer.start();
                Twemproxy twemproxy = new Twemproxy(redis, second)) {
            Counter counter = app.on(twemproxy.port())
                    .with(
                            "redis-scripts.target=proxy",
                            "redis-scripts.preload=off",
                            "spring.data.redis.client-name=shop")
                    .withAutomatic(RedisScriptsHealthContributorAutoConfiguration.class)
                    .start(Counter.class);
            assertThat(counter.countBoth("{a}x", "{a}y")).isOne();
            assertThat(counter.read("{a}x")).isOne();

            List<ScriptCall<Long>> calls = IntStream.range(0, 400)
                    .mapToObj(i -> i / 100 % 2 == 0
                            ? counter.append("list" + i % 100, i)
                            : counter.appendToo("list" + i % 100, i))
                    .toList();
            assertThat(pipeline(calls))
                    .extracting(Outcome::get)
                    .isEqualTo(LongStream.range(0, 400)
                            .map(i -> i / 100 + 1)
                            .boxed()
                            .toList());
            assertThat(List.of(redis, second)).allMatch(server -> server.ask(Jedis::dbSize) > 0);

            // A call is in flight while health is asked, and would be lost with its connection.
            List.of(redis, second)
                    .forEach(server -> server.run(jedis -> jedis.clientPause(60_000, ClientPauseMode.WRITE)));
            CompletableFuture<Long> inFlight = counter.countAsync("k");
            assertThatThrownBy(() -> send(Way.TRANSACTION, counter.countCall("k")))
                    .isInstanceOf(ScriptNotRunException.class)
                    .hasMessageContaining("has no transactions");
            List.of(redis, second).forEach(server -> server.run(Jedis::clientUnpause));
            assertThat(app.get(HealthIndicator.class).health().getStatus().getCode())
                    .isEqualTo("UP");
            assertThat(inFlight.join()).isOne();
        }
    }

    @Test
    void twemproxyThatWasNotDeclaredIsNotSentACall() throws IOException {
        try (Twemproxy twemproxy = new Twemproxy(redis)) {
            Counter counter = app.on(twemproxy.port()).start(Counter.class);
            assertThatThrownBy(() -> counter.count("k"))
                    .isInstanceOf(ScriptNotRunException.class)
                    .hasMessageContaining("redis-scripts.target=proxy");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ERR Connection timed out", "upstream failure"})
    void errorOfAProxyLeavesTheOutcomeUnknown(String error) {
        Counter counter = app.start(Counter.class);
        proxy.rewriteReplies(reply -> reply.equals(":1\r\n") ? "-" + error + "\r\n" : reply);

        assertThatThrownBy(() -> counter.count("k"))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining(error);
        assertThat(runs("k")).isOne();
        assertThat(counter.countAtLeastOnce("again")).isEqualTo(2);
    }

    @Test
    void errorThatNobodyKnowsIsNotRetriedForLongAndQuotesNoValue() {
        Counter counter = app.with("redis-scripts.timeout=1h").start(Counter.class);
        proxy.rewriteReplies(reply -> reply.startsWith(":") ? "-ERR bad key 'secret'\r\n" : reply);

        assertThatThrownBy(() -> counter.countAtLeastOnce("secret"))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("ERR bad key")
                .hasMessageNotContaining("secret");
        assertThat(runs("secret")).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"NOSCRIPT No matching script. Please use EVAL", "ERR NOSCRIPT No matching script"})
    void cacheMissInOtherWordsIsRecovered(String error) {
        Counter counter = app.with("redis-scripts.preload=off").start(Counter.class);
        proxy.rewriteReplies(reply -> reply.startsWith("-NOSCRIPT") ? "-" + error + "\r\n" : reply);
        assertThat(counter.count("k")).isOne();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CROSSSLOT Keys in request don't hash to the same slot (context='', command='EVALSHA')",
                "NOPERM shop has no ACL permissions"
            })
    void refusalInOtherWordsIsNotRun(String error) {
        Counter counter = app.with("redis-scripts.preload=off").start(Counter.class);
        proxy.rewriteReplies(reply -> reply.startsWith("-NOSCRIPT") ? "-" + error + "\r\n" : reply);
        assertThatThrownBy(() -> counter.count("k"))
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContaining(error.split(" ", 2)[0]);
    }

    @Test
    void tryAgainInOtherWordsIsTriedAgain() {
        Counter counter = app.with("redis-scripts.preload=off").start(Counter.class);
        AtomicInteger refusals = new AtomicInteger();
        proxy.rewriteReplies(reply -> reply.startsWith("-NOSCRIPT") && refusals.incrementAndGet() < 3
                ? "-TRYAGAIN Slot is being trimmed\r\n"
                : reply);
        assertThat(counter.count("k")).isOne();
        assertThat(refusals).hasValue(3);
    }
}
