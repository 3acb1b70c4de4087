package io.github.redisscripts.connections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Outcome;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.autoconfigure.RedisScriptsHealthContributorAutoConfiguration;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.Twemproxy;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.health.contributor.HealthIndicator;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientPauseMode;

/** An application with a health check behind Twemproxy. */
class TwemproxyTest extends OwnServerTest {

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
}
