package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.servers.Ports;
import io.github.redisscripts.servers.RedisServer;
import io.lettuce.core.ReadFrom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Servers that keep from the library what {@code INFO} would tell it. */
@Execution(ExecutionMode.CONCURRENT)
class HiddenInfoTest extends OwnServerTest {

    @ParameterizedTest
    @ValueSource(strings = {"replica-preferred", "replica"})
    void replicaThatCannotShowThatItHasDataIsNotRead(String readFrom) {
        assumeRedis7("Reading from a replica");
        try (RedisServer empty = RedisServer.start("replicaof " + RedisServer.HOST + " " + Ports.next())) {
            empty.run(jedis -> jedis.aclSetUser("default", "-info"));
            RedisStaticMasterReplicaConfiguration servers =
                    new RedisStaticMasterReplicaConfiguration(RedisServer.HOST, redis.port());
            servers.addNode(RedisServer.HOST, empty.port());
            LettuceClientConfiguration client = LettuceClientConfiguration.builder()
                    .readFrom(readFrom.equals("replica") ? ReadFrom.REPLICA : ReadFrom.REPLICA_PREFERRED)
                    .build();
            Counter counter =
                    fixture.on(new LettuceConnectionFactory(servers, client)).start(Counter.class);
            counter.count("k");

            assertThat(counter.read("k")).isOne();
        }
    }

    @Test
    void evictionPolicyThatInfoLeavesOutIsCalledUnknown() {
        redis.run(jedis -> jedis.configSet("maxmemory", "1gb"));
        proxy.rewriteReplies(reply -> reply.replace("maxmemory_policy", "something_hidden"));

        assertThat(fixture.report(Payments.class))
                .contains("maxmemory-policy of Redis is unknown")
                .doesNotContain("may evict");
    }
}
