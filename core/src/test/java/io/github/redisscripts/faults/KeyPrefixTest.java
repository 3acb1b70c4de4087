package io.github.redisscripts.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisCluster;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KeyPrefixTest extends OwnServerTest {

    @RedisScript
    interface Echo {

        @Lua("return {KEYS[1], KEYS[2], KEYS[3], ARGV[1]}")
        List<String> echo(@Key("user:<id>") String id, @Key List<String> others, @Arg String value);
    }

    @Test
    void goesBeforeEveryKeyAndNoArgument() {
        Echo echo = fixture.with(builder -> builder.keyPrefix("shop:")).start(Echo.class);

        assertThat(echo.echo("1", List.of("a", "b"), "c")).containsExactly("shop:user:1", "shop:a", "shop:b", "c");
    }

    @ParameterizedTest
    @EnumSource
    void receiptsHaveItTooSoOneAclPatternCoversAll(Way way) {
        redis.run(jedis -> jedis.aclSetUser("shop", "on", ">password", "+@all", "~shop:*"));
        Payments payments = fixture.with(builder -> builder.keyPrefix("shop:"))
                .username("shop")
                .password("password")
                .start(Payments.class);

        assertThat(send(way, payments.pay("k", 1))).isOne();
        assertThat(send(way, payments.payOnce("id", "k", 1))).isEqualTo(2);
        assertThat(send(way, payments.payOnce("id", "k", 1))).isEqualTo(2);
        assertThat(runs("shop:k")).isEqualTo(2);
    }

    @Test
    void receiptIsInTheSlotOfThePrefixedKey() {
        RedisCluster cluster = RedisCluster.shared();
        Payments payments = fixture.on(cluster)
                .with(builder -> builder.keyPrefix("prefixed:"))
                .start(Payments.class);

        assertThat(payments.payOnce("id", "k", 1).execute()).isOne();
        assertThat(payments.pay("k", 1).execute()).isEqualTo(2);
        assertThat(cluster.get("prefixed:k")).isEqualTo("2");
    }

    @Test
    void bracesAreRefused() {
        assertThatThrownBy(() -> fixture.builder().keyPrefix("{shop}:"))
                .hasMessageContaining("key-prefix must have no braces");
    }
}
