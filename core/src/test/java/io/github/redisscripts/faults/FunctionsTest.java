package io.github.redisscripts.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.RedisScript;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.factory.RedisScriptFactory.Preload;
import io.github.redisscripts.servers.RedisServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.resps.LibraryInfo;

/** What is particular to function mode; the contract tests hold the rest. */
class FunctionsTest extends OwnServerTest {

    @RedisScript
    interface Versioned {
        long version();
    }

    private List<String> libraries() {
        return redis.ask(Jedis::functionList).stream()
                .map(LibraryInfo::getLibraryName)
                .toList();
    }

    @Test
    void needsRedis7AndSaysSoAtStartup() {
        fixture.mode("function").file("version.lua", "return 1");
        if (RedisServer.isRedis7()) {
            assertThat(fixture.start(Versioned.class).version()).isOne();
            assertThat(redis.calls("fcall")).isOne();
        } else {
            assertThat(fixture.report(Versioned.class))
                    .contains("mode=function needs Redis 7", "has no FUNCTION command");
        }
    }

    @Test
    void twoVersionsRunSideBySideAndNothingIsDeleted() {
        Versioned older = in("function")
                .with(builder -> builder.functionMode("my-shop"))
                .file("version.lua", "return 1")
                .start(Versioned.class);
        for (int restart = 0; restart < 2; restart++) {
            try (Scripts next = new Scripts()
                    .on(redis)
                    .mode("function")
                    .with(builder -> builder.functionMode("my-shop"))
                    .preload(Preload.REQUIRED)) {
                assertThat(next.file("version.lua", "return 2")
                                .start(Versioned.class)
                                .version())
                        .isEqualTo(2);
                assertThat(older.version()).isOne();
            }
        }
        assertThat(libraries())
                .hasSize(2)
                .allMatch(name -> name.matches("my_shop_[0-9a-f]{6}_Versioned_version_[0-9a-f]{16}"));
    }

    @Test
    void readOnlyUsesFcallRo() {
        assertThat(in("function").start(Counter.class).read("k")).isZero();
        assertThat(redis.calls("fcall_ro")).isOne();
    }

    @Test
    void scriptForOldServersRuns() {
        String script =
                "redis.replicate_commands()\nlocal extra = select('#', ...)\nreturn redis.call('DBSIZE') + extra -- no final newline";
        assertThat(in("function")
                        .file("version.lua", script)
                        .start(Versioned.class)
                        .version())
                .isZero();
    }

    @Test
    void libraryThatCannotBeLoadedIsNotRunWithTheCause() {
        Counter counter = in("function").start(Counter.class);
        redis.run(jedis -> {
            jedis.functionFlush();
            jedis.aclSetUser("default", "-function");
        });
        assertThatThrownBy(() -> counter.count("k"))
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContainingAll("FUNCTION LOAD failed", "NOPERM");
    }
}
