package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.InvalidScriptException;
import io.github.redisscripts.Key;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.factory.RedisScriptFactory;
import io.github.redisscripts.servers.RedisServer;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("kvrocks")
class KvrocksTest {

    @AutoClose
    private final RedisServer server = RedisServer.kvrocks();

    @AutoClose
    private final Scripts scripts = new Scripts(server);

    record Total(long count, double half) {}

    @RedisScript
    interface Counter {
        @Script(source = "local n = redis.call('INCR', KEYS.key) return {count = n, half = n / 2}")
        ScriptCall<Total> count(@Key String key);

        @Script(source = "return redis.call('INCR', KEYS.key)")
        long once(@RequestId("once") String id, @Key String key);

        @Script(source = "return redis.call('INCR', KEYS.key)", replicas = 1, timeout = "1s")
        long replicated(@Key String key);
    }

    @RedisScript
    interface Given {
        long run(@Key String key);
    }

    @Test
    void runsCallsBatchesAndReceipts() {
        RedisScriptFactory factory = scripts.open(scripts.builder().allowEviction(true));
        Counter counter = factory.create(Counter.class);
        List<ScriptCall<Total>> two = List.of(counter.count("k"), counter.count("k"));

        assertThat(counter.count("k").execute()).isEqualTo(new Total(1, 0.5));
        assertThat(factory.pipeline(two).get(1).get().count()).isEqualTo(3);
        assertThat(factory.transaction(two).get(1).get().count()).isEqualTo(5);
        assertThat(List.of(counter.once("a", "k"), counter.once("a", "k"))).containsExactly(6L, 6L);
        assertThatThrownBy(() -> counter.replicated("k"))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("waiting for 1 replica");
    }

    @Test
    void loadThatItRefusesStopsStartup() {
        String lua = "return redis.call('INCR', KEYS.key)";

        assertThatThrownBy(() -> scripts.create(Given.class, "#!lua flags=allow-oom\n" + lua))
                .isInstanceOf(InvalidScriptException.class)
                .hasMessageContaining("allow-oom is not supported yet");
        assertThatThrownBy(() ->
                        scripts.open(scripts.builder(lua).functionMode("shop")).create(Given.class))
                .isInstanceOf(InvalidScriptException.class)
                .hasMessageContaining("wrong number of arguments");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-- no flags", "#!lua"})
    void errorQuotesItsLine(String firstLine) {
        Given given = scripts.create(
                Given.class,
                firstLine + "\nlocal n = redis.call('INCR', KEYS.key)\nif n > 0 then error('no') end\nreturn n");

        assertThatThrownBy(() -> given.run("k")).hasMessageContaining(":3: if n > 0 then error('no') end");
    }
}
