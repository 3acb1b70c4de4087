package io.github.redisscripts.calls;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.servers.RedisServer;
import io.lettuce.core.protocol.ProtocolVersion;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;

/** Each test of a subclass runs under both protocols, and with the scripts as functions. */
@ParameterizedClass
@EnumSource(ContractTest.Variant.class)
abstract class ContractTest {

    final RedisServer redis = RedisServer.shared();

    @AutoClose
    final Scripts fixture = new Scripts().on(redis);

    @Parameter
    Variant variant;

    @BeforeEach
    void configure() {
        switch (variant) {
            case RESP2 -> fixture.clientOptions(options -> options.protocolVersion(ProtocolVersion.RESP2));
            case RESP3 -> fixture.clientOptions(options -> options.protocolVersion(ProtocolVersion.RESP3));
            case FUNCTIONS -> {
                assumeRedis7("Function mode");
                fixture.mode("function");
            }
        }
        redis.run(Jedis::flushAll);
    }

    String stored(String key) {
        return redis.ask(jedis -> jedis.get(key));
    }

    static void assertUnexpected(ThrowingCallable call, String... fragments) {
        assertThatThrownBy(call).isInstanceOf(UnexpectedReplyException.class).hasMessageContainingAll(fragments);
    }

    enum Variant {
        RESP2,
        RESP3,
        FUNCTIONS
    }
}
