package io.github.redisscripts.calls;

import static io.github.redisscripts.servers.RedisServer.HOST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.InvalidScriptException;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.factory.RedisScriptFactory;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TcpProxy;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;

/**
 * Servers that speak Redis's protocol, and lack something. A proxy gives a real server the words of those that are not
 * at hand.
 */
class OtherServersTest {

    @RedisScript
    interface Counter {
        @Script(source = "return {redis.call('INCR', KEYS.key)}")
        ScriptCall<List<Long>> count(@Key String key);
    }

    private static Scripts at(int port) {
        return new Scripts(new RedisStandaloneConfiguration(HOST, port));
    }

    @Test
    void jedisMockLacksMessagePack() throws IOException {
        var mock = com.github.fppt.jedismock.RedisServer.newRedisServer(0, InetAddress.getLoopbackAddress())
                .start();
        try (Scripts scripts = at(mock.getBindPort())) {
            assertThatThrownBy(() -> scripts.create(Counter.class))
                    .isInstanceOf(InvalidScriptException.class)
                    .hasMessageContaining("its Lua lacks cmsgpack.pack");
        } finally {
            mock.stop();
        }
    }

    @Test
    void serverBeforeSixTwoIsNamed() {
        try (RedisServer server = RedisServer.start("rename-command GETEX \"\"", "rename-command HELLO \"\"");
                TcpProxy proxy = new TcpProxy(server);
                Scripts scripts = at(proxy.port())) {
            proxy.rewriteReplies(reply -> reply.replaceFirst("redis_version:\\d\\.\\d", "redis_version:6.0"));

            assertThatThrownBy(() -> scripts.create(Counter.class))
                    .hasMessageContainingAll("it is Redis 6.0.", "6.2 or later");
        }
    }

    @Test
    void transactionIsRefusedWhereARefusedCommandDoesNotAbortIt() {
        try (RedisServer server = RedisServer.start("rename-command HELLO \"\"");
                TcpProxy proxy = new TcpProxy(server);
                Scripts scripts = at(proxy.port())) {
            RedisScriptFactory factory = scripts.open(scripts.builder());
            Counter counter = factory.create(Counter.class);
            List<ScriptCall<List<Long>>> calls = List.of(counter.count("k"), counter.count("k"));
            proxy.rewriteReplies(reply -> reply.replaceFirst("-EXECABORT[^\r]*", "*0"));

            assertThatThrownBy(factory.transaction(calls).get(0)::get)
                    .isInstanceOf(ScriptNotRunException.class)
                    .hasMessageContaining("all or none cannot be promised");
            assertThat(server.<String>ask(jedis -> jedis.get("k"))).isNull();

            proxy.rewriteReplies(reply -> reply);
            assertThat(factory.transaction(calls).get(1).get()).containsExactly(2L);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 1})
    void errorQuotesItsLineWhereTheServerCountsOtherwise(int shift) {
        @RedisScript
        interface Failing {
            long run();
        }
        try (TcpProxy proxy = new TcpProxy(RedisServer.shared());
                Scripts scripts = at(proxy.port())) {
            Failing failing =
                    scripts.create(Failing.class, "local a = 1\nlocal b = 2\nif a < b then error('no') end\nreturn a");
            proxy.rewriteReplies(reply -> Pattern.compile("(?<=user_script:)\\d+")
                    .matcher(reply)
                    .replaceAll(line -> Integer.toString(Integer.parseInt(line.group()) + shift)));

            assertThatThrownBy(failing::run).hasMessageContaining(":3: if a < b then error('no') end");
        }
    }
}
