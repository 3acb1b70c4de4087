package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.calls.Logs;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.factory.RedisScriptFactory.Preload;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.Ports;
import io.github.redisscripts.servers.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

class RefusalsTest extends OwnServerTest {

    @AutoClose
    private final Logs logs = new Logs();

    @RedisScript
    interface Flagged {
        @Lua("#!lua\nreturn redis.call('INCR', KEYS.key)")
        long flagged(@Key String key);
    }

    @RedisScript
    interface Guarded {
        @Lua("redis.pcall('DEL', KEYS.key) return redis.pcall('SET', KEYS.key, 'v')")
        @Script(unchecked = "unchecked-pcall")
        String passOn(@Key String key);
    }

    /** After a restart, the delay makes its load outlast the test, and the interval lets it answer meanwhile. */
    private static RedisServer serverThatLoadsSlowly() {
        assumeRedis7("loading-process-events-interval-bytes");
        RedisServer slow = RedisServer.start(
                "key-load-delay 20000", "loading-process-events-interval-bytes 1024", "rdbcompression no");
        slow.run(jedis -> {
            jedis.eval("for i = 1, 5000 do redis.call('SET', i, string.rep('x', 2000)) end");
            jedis.save();
        });
        return slow;
    }

    private static void assertNotRun(ThrowingCallable call, String... fragments) {
        assertThatThrownBy(call).isInstanceOf(ScriptNotRunException.class).hasMessageContainingAll(fragments);
    }

    @ParameterizedTest
    @ValueSource(strings = {"script", "function"})
    void errorThatResemblesARefusalIsTheScriptsOwn(String mode) {
        Counter counter = in(mode).start(Counter.class);
        List<String> errors = List.of(
                "NOSCRIPT No matching script. Please use EVAL.",
                "ERR Function not found",
                "TRYAGAIN Multiple keys request during rehashing of slot",
                "LOADING Redis is loading the dataset in memory",
                "ERR unknown command 'EVALSHA'",
                "NOSCRIPT",
                "ERR wrapped: NOSCRIPT No matching script. Please use EVAL.",
                "NOSCRIPT No matching script. Really.",
                "MOVED_X",
                "ASKED",
                "MOVED 1 127.0.0.1:1",
                "BUSY worker is busy",
                "TRYAGAIN later",
                "LOADING the truck",
                "NOPERM for you",
                "OOM in the warehouse",
                "READONLY account",
                "ERR Function not found here");
        for (String error : errors) {
            assertThatThrownBy(() -> counter.countThenFail("k", error))
                    .isInstanceOf(ScriptFailedException.class)
                    .hasMessageContaining(error);
        }
        assertThat(runs("k")).isEqualTo(errors.size());
    }

    @RedisScript
    interface Forger {

        @Lua("""
                redis.call('INCR', KEYS.key)
                local function relay(text) return redis.error_reply(text) end
                local reply = {}
                reply[string.lower('ERR')] = ARGV.error
                if ARGV.how == 'helper' then return relay(ARGV.error) end
                if ARGV.how == 'computed' then return reply end
                if ARGV.how == 'cut' then return {err = ARGV.error .. string.char(0)} end
                if ARGV.how == 'raised' then error(ARGV.error, 0) end
                return cjson.decode(cjson.encode(reply))""")
        @Script(unchecked = "write-before-failure")
        ScriptCall<Object> forge(@Key String key, @Arg String how, @Arg String error);
    }

    @ParameterizedTest
    @EnumSource
    void scriptsErrorIsItsOwnHoweverItIsMade(Way way) {
        Forger forger = fixture.start(Forger.class);
        String error = "TRYAGAIN Multiple keys request during rehashing of slot";
        List<String> ways = List.of("helper", "computed", "cut", "raised", "decoded");
        for (String how : ways) {
            assertThatThrownBy(() -> send(way, forger.forge("k", how, error)))
                    .as(how)
                    .isInstanceOfSatisfying(
                            ScriptFailedException.class,
                            failure -> assertThat(failure.getError())
                                    .contains(error)
                                    .doesNotContain("SCRIPTERROR"));
        }
        assertThat(runs("k")).isEqualTo(ways.size());
    }

    @Test
    void callsThatWaitedForARestartWaitThroughItsLoading() {
        try (RedisServer slow = serverThatLoadsSlowly()) {
            Counter counter = fixture.on(slow).start(Counter.class);
            slow.stop();
            waitUntil(
                    "the client has noticed",
                    () -> catchThrowable(() -> counter.countBriefly("probe")) instanceof ScriptNotRunException);
            List<ScriptCall<Long>> calls = Collections.nCopies(5, counter.countCall("k"));
            List<Thread> callers = new CopyOnWriteArrayList<>();
            Executor threads = task -> {
                callers.add(new Thread(task));
                callers.get(callers.size() - 1).start();
            };
            List<CompletableFuture<?>> waiting = List.of(
                    counter.countAsync("k"),
                    CompletableFuture.runAsync(() -> pipeline(calls).forEach(Outcome::get), threads),
                    CompletableFuture.runAsync(() -> transaction(calls).forEach(Outcome::get), threads));
            waitUntil(
                    "they wait",
                    () -> callers.stream().allMatch(thread -> thread.getState() == Thread.State.TIMED_WAITING));

            slow.restart();
            waitUntil(
                    "they have been refused often",
                    () -> Long.parseLong(slow.info("errorstat_LOADING").substring("count=".length())) > 100);
            slow.run(jedis -> jedis.configSet("key-load-delay", "0"));
            waiting.forEach(CompletableFuture::join);
            assertThat(slow.<String>ask(jedis -> jedis.get("k"))).isEqualTo("11");
        }
    }

    @Test
    void busy() {
        Counter counter = fixture.start(Counter.class);
        CompletableFuture<?> hog =
                CompletableFuture.runAsync(() -> redis.run(jedis -> jedis.eval("for i = 1, 1e11 do end")));
        waitUntil("Redis is busy", () -> catchThrowable(() -> redis.run(Jedis::dbSize)) != null);
        assertNotRun(() -> counter.count("k"), "BUSY", "SCRIPT KILL");
        // Opening the first connection of the pool is no fault to be waited out.
        assertThatThrownBy(() -> send(Way.TRANSACTION, counter.countCall("k")))
                .hasMessageContaining("BUSY")
                .hasMessageNotContaining("timeout");
        redis.run(Jedis::scriptKill);
        assertThatThrownBy(hog::join).hasMessageContaining("killed");
        assertThat(counter.count("k")).isOne();
    }

    @Test
    void loading() {
        try (RedisServer slow = serverThatLoadsSlowly()) {
            slow.restart();
            Counter counter = fixture.on(slow).start(Counter.class);
            assertNotRun(() -> counter.count("k"), "LOADING", "Call again");
        }
    }

    @Test
    void clusterDown() {
        try (RedisServer alone = RedisServer.start("cluster-enabled yes")) {
            Counter counter = fixture.on(alone).start(Counter.class);
            assertNotRun(() -> counter.count("k"), "CLUSTERDOWN", "every slot has a master");
        }
    }

    @Test
    void noPermission() {
        redis.run(jedis -> jedis.aclSetUser("shop", "on", ">secret", "~shop:*", "+@all"));
        Counter counter = fixture.username("shop").password("secret").start(Counter.class);
        assertThat(counter.count("shop:k")).isOne();
        assertNotRun(() -> counter.count("k"), "NOPERM", "Grant");
        redis.run(jedis -> jedis.aclSetUser("shop", "-evalsha"));
        assertNotRun(() -> counter.count("shop:k"), "NOPERM", "Grant");
    }

    @ParameterizedTest
    @ValueSource(strings = {"script", "function"})
    void outOfMemoryOrReadOnlyBeforeTheScriptStarts(String mode) {
        assumeRedis7("A #!lua line");
        Flagged scripts = in(mode).start(Flagged.class);
        redis.run(jedis -> jedis.configSet("maxmemory", "1"));
        assertNotRun(() -> scripts.flagged("k"), "OOM", "maxmemory");
        redis.run(jedis -> {
            jedis.configSet("maxmemory", "0");
            jedis.replicaof(RedisServer.HOST, Ports.next());
        });
        assertNotRun(() -> scripts.flagged("k"), "READONLY", "Connect to the master");
    }

    @Test
    void tooFewReplicasOrAFailingDiskBeforeTheScriptStarts(@TempDir Path folder) throws IOException {
        assumeRedis7("A #!lua line");
        Path data = Files.createDirectory(folder.resolve("data"));
        try (RedisServer fragile = RedisServer.start("dir " + data, "min-replicas-to-write 1")) {
            Flagged scripts = fixture.on(fragile).start(Flagged.class);
            assertNotRun(() -> scripts.flagged("k"), "NOREPLICAS");
            Files.delete(data);
            fragile.run(jedis -> {
                jedis.configSet("min-replicas-to-write", "0");
                jedis.configSet("save", "3600 1");
                jedis.bgsave();
            });
            waitUntil(
                    "the save has failed",
                    () -> fragile.info("rdb_last_bgsave_status").equals("err"));
            assertNotRun(() -> scripts.flagged("k"), "MISCONF");
        }
    }

    @Test
    void replicaThatHasLostItsMaster() {
        Counter counter = fixture.start(Counter.class);
        redis.run(jedis -> {
            jedis.configSet("replica-serve-stale-data", "no");
            jedis.replicaof(RedisServer.HOST, Ports.next());
        });
        assertNotRun(() -> counter.read("k"), "MASTERDOWN");
    }

    @Test
    void outOfMemoryOrReadOnlyWithinAScriptIsItsFailure() {
        Counter counter = fixture.start(Counter.class, Guarded.class);
        redis.run(jedis -> jedis.configSet("maxmemory", "1"));
        assertThatThrownBy(() -> counter.count("k"))
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContainingAll("OOM", "count.lua:1");
        redis.run(jedis -> {
            jedis.configSet("maxmemory", "0");
            jedis.replicaof(RedisServer.HOST, Ports.next());
        });
        assertThatThrownBy(() -> counter.count("k"))
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContaining("READONLY");
        assertThatThrownBy(() -> fixture.get(Guarded.class).passOn("k"))
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContaining("READONLY");
    }

    @Test
    void startsWhileRedisIsDownAndWorksWhenItIsUp() {
        proxy.suspend();
        Counter counter = fixture.timeout(Duration.ofHours(1)).start(Counter.class);
        assertThat(logs.text()).containsOnlyOnce("Could not load the scripts on 127.0.0.1:" + proxy.port());
        assertNotRun(() -> counter.count("k"), "Connection refused");
        proxy.resume();
        assertThat(counter.count("k")).isOne();
    }

    @Test
    void startsWhenTheAclDeniesScript() {
        redis.run(jedis -> jedis.aclSetUser("default", "-script"));
        Counter counter = fixture.start(Counter.class);
        redis.run(Jedis::configResetStat);
        assertThat(logs.text()).containsOnlyOnce("Could not load the scripts").contains("NOPERM");
        assertThat(counter.count("k")).isOne();
        assertThat(counter.count("k")).isEqualTo(2);
        assertThat(redis.calls("eval")).isOne();
    }

    @Test
    void requiredPreloadStopsStartupForANodeThatIsDownOrRefuses() {
        redis.run(jedis -> jedis.aclSetUser("default", "-script"));
        assertThat(fixture.preload(Preload.REQUIRED).report(Counter.class)).contains("preload is required", "NOPERM");
        try (Scripts other = new Scripts().on(Ports.next())) {
            assertThat(other.preload(Preload.REQUIRED).report(Counter.class))
                    .contains("preload is required", "Connection refused");
        }
    }

    @Test
    void preloadOffDoesNotContactRedis() {
        try (Jedis watcher = redis.connect()) {
            watcher.configResetStat();
            Counter counter = fixture.preload(Preload.OFF).start(Counter.class);
            assertThat(watcher.info("stats")).contains("total_connections_received:0\r");
            assertThat(counter.count("k")).isOne();
        }
    }
}
