package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.RequestIdReusedException;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.Clients;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientPauseMode;

/** A transaction decides once whether all its calls run. */
class WholeTransactionsTest extends OwnServerTest {

    @RedisScript
    interface Jobs {

        @Lua("return redis.call('SREM', KEYS.set, ARGV.job)")
        ScriptCall<Long> remove(@Key String set, @Arg String job);

        @Lua("return redis.call('SADD', KEYS.set, ARGV.job)")
        ScriptCall<Long> add(@Key String set, @Arg String job);

        @Script(value = "add", exactlyOnce = true)
        ScriptCall<Long> addOnce(@Key String set, @Arg String job);

        @Script("add")
        ScriptCall<Long> addRequest(@RequestId("add") String id, @Key String set, @Arg String job);

        /** A missing receipt is trusted for half of its life. From Redis 7.2 on, the clock stands still inside EXEC. */
        @Lua("""
                local function now() local time = redis.call('TIME') return time[1] * 1000 + time[2] / 1000 end
                local start = now()
                for i = 1, 100000000 do
                  local passed = now() - start
                  if passed >= tonumber(ARGV.millis) or (passed == 0 and i > 10000) then break end
                end
                return redis.call('SADD', KEYS.set, ARGV.job)""")
        @Script(timeout = "1m")
        ScriptCall<Long> addSlowly(
                @RequestId(value = "slow", keep = "2s") String id, @Key String set, @Arg String job, @Arg int millis);
    }

    private Jobs start(String mode) {
        redis.run(jedis -> jedis.sadd("todo", "job"));
        return in(mode).start(Jobs.class);
    }

    private void assertNothingRan(List<Outcome<Long>> outcomes, String... words) {
        assertThat(outcomes)
                .isNotEmpty()
                .allSatisfy(outcome -> assertThatThrownBy(outcome::get)
                        .isInstanceOf(ScriptNotRunException.class)
                        .hasMessageContainingAll(words));
        assertThat(redis.<Set<String>>ask(jedis -> jedis.keys("*"))).containsExactly("todo");
    }

    private static List<ScriptCall<Long>> move(Jobs jobs) {
        return List.of(jobs.remove("todo", "job"), jobs.add("done", "job"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"script", "function"})
    void fullServerRunsNoneOfIt(String mode) {
        Jobs jobs = start(mode);
        redis.run(jedis -> jedis.configSet("maxmemory", "1"));

        assertNothingRan(transaction(move(jobs)), "out of memory");
        assertNothingRan(
                transaction(List.of(jobs.remove("todo", "job"), jobs.addOnce("done", "job"))), "out of memory");

        redis.run(jedis -> jedis.configSet("maxmemory", "0"));
        assertThat(transaction(move(jobs))).extracting(Outcome::get).containsExactly(1L, 1L);
        assertThat(redis.<Set<String>>ask(jedis -> jedis.keys("*"))).containsExactly("done");
    }

    @Test
    void serverThatRefusesWritesRunsNoneOfIt() {
        Jobs jobs = start("script");
        assumeRedis7("A script's flags");
        redis.run(jedis -> jedis.configSet("min-replicas-to-write", "1"));

        assertNothingRan(transaction(move(jobs)), "NOREPLICAS");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-set", "-get"})
    void userWhoMayNotUseReceiptsRunsNoneOfIt(String rule) {
        Jobs jobs = start("script");
        redis.run(jedis -> jedis.aclSetUser("default", rule));

        assertNothingRan(transaction(List.of(jobs.remove("todo", "job"), jobs.addOnce("done", "job"))), "NOPERM");
    }

    /** Sends a transaction whose first attempt is lost before it runs. */
    private List<Outcome<Long>> sendTwice(List<ScriptCall<Long>> calls) {
        redis.run(jedis -> jedis.clientPause(60_000, ClientPauseMode.WRITE));
        CompletableFuture<List<Outcome<Long>>> outcomes = CompletableFuture.supplyAsync(() -> transaction(calls));
        waitUntil("it has reached Redis", () -> redis.info("blocked_clients").equals("1"));
        try (Jedis jedis = redis.connect()) {
            Clients.disconnectAll(jedis);
            jedis.clientUnpause();
        }
        return outcomes.join();
    }

    @ParameterizedTest
    @ValueSource(strings = {"script", "function"})
    void retryBeforeItsDeadlineRunsWhole(String mode) {
        Jobs jobs = start(mode);

        assertThat(sendTwice(List.of(jobs.addRequest("id", "a", "job"), jobs.addRequest("id", "b", "job"))))
                .extracting(Outcome::get)
                .containsExactly(1L, 1L);
        assertThat(redis.<Set<String>>ask(jedis -> jedis.keys("redis-scripts:*")))
                .as("only the receipts")
                .hasSize(2);
    }

    @Test
    void retryAfterItsDeadlineRunsNothing() {
        Jobs jobs = start("script");
        // The library then takes the server's clock to be years behind, and sets a deadline that has passed.
        proxy.rewriteReplies(reply -> reply.replaceAll("(\\*2\r\n\\$10\r\n)[0-9]{10}", "$11000000000"));

        assertThat(sendTwice(List.of(jobs.addOnce("a", "job"), jobs.addOnce("b", "job"))))
                .allSatisfy(outcome -> assertThat(outcome.failure()).containsInstanceOf(OutcomeUnknownException.class));
        assertThat(redis.<Set<String>>ask(jedis -> jedis.keys("*"))).containsExactly("todo");
    }

    /** None runs only on a machine so busy that the retry itself comes too late. */
    @Test
    void retryWhoseDeadlinePassesInsideExecRunsAllOrNone() {
        Jobs jobs = start("script");
        redis.run(jedis -> jedis.configSet("lua-time-limit", "60000"));
        // Not exactlyOnce, since the later deletion of such a receipt would be one more client that the pause blocks.
        transaction(List.of(jobs.addRequest("warm-up", "todo", "job"), jobs.addRequest("again", "todo", "job")));

        sendTwice(List.of(jobs.addSlowly("1", "done", "a", 1_000), jobs.addSlowly("2", "done", "b", 0)));

        assertThat(redis.<Long>ask(jedis -> jedis.scard("done"))).isIn(0L, 2L);
    }

    @Test
    void refusedWatchIsNamedAsTheCause() {
        Jobs jobs = start("script");
        redis.run(jedis -> jedis.aclSetUser("default", "-watch"));

        List<Outcome<Long>> outcomes =
                transaction(List.of(jobs.remove("todo", "job"), jobs.addRequest("id", "done", "job")));

        assertNothingRan(outcomes, "request ids needs WATCH");
        assertThat(outcomes.get(1).failure().orElseThrow()).hasMessageNotContaining("key pattern");
    }

    @Test
    void watchConflictsUntilTheTimeoutAreNamedAsTheCause() {
        Jobs jobs = fixture.timeout(Duration.ofSeconds(1)).start(Jobs.class);
        List<ScriptCall<Long>> calls = List.of(jobs.addRequest("id", "a", "job"), jobs.addRequest("id", "b", "job"));
        waitUntil("it has run", () -> transaction(calls).get(0).failure().isEmpty());
        Set<String> receipts = redis.ask(jedis -> jedis.keys("redis-scripts:*"));
        // Touches a watched receipt between each MULTI and its EXEC.
        proxy.rewriteReplies(reply -> {
            if (reply.equals("+OK\r\n")) {
                redis.run(jedis -> receipts.forEach(key -> jedis.expire(key, 1_000)));
            }
            return reply;
        });

        // An attempt that is in flight at the timeout has another message.
        waitUntil("the timeout meets a conflict", () -> {
            String message = transaction(calls).get(0).failure().orElseThrow().getMessage();
            assertThat(message).doesNotContain("key pattern");
            return message.contains("another call was writing one of the receipts");
        });
    }

    @Test
    void userWhoMayNotLoadFunctionsRunsThoseThatAreLoaded() {
        Jobs jobs = start("function");
        redis.run(jedis -> jedis.aclSetUser("default", "-function"));

        assertThat(transaction(move(jobs))).extracting(Outcome::get).containsExactly(1L, 1L);
        assertThat(transaction(move(jobs))).extracting(Outcome::get).containsExactly(0L, 0L);
        assertThat(redis.calls("multi"))
                .as("only the first transaction tries to load")
                .isEqualTo(3);
    }

    @Test
    void missingFunctionThatCannotBeLoadedRunsNoneOfIt() {
        Jobs jobs = start("function");
        redis.run(jedis -> {
            jedis.functionListWithCode().stream()
                    .filter(library -> library.getLibraryCode().contains("SADD"))
                    .forEach(library -> jedis.functionDelete(library.getLibraryName()));
            jedis.aclSetUser("default", "-function");
        });

        assertNothingRan(transaction(move(jobs)), "is missing", "FUNCTION LOAD");
    }

    @Test
    void reusedIdCostsNoConnectionAndLeavesNothingWatched() {
        Jobs jobs = start("script");
        transaction(List.of(jobs.addRequest("id", "done", "a"), jobs.add("done", "b")));
        try (Jedis observer = redis.connect()) {
            String before = connectionsSeenBy(observer);

            for (int i = 0; i < 20; i++) {
                assertThat(transaction(List.of(jobs.addRequest("id", "done", "c"), jobs.add("done", "d")))
                                .get(0)
                                .failure())
                        .containsInstanceOf(RequestIdReusedException.class);
            }

            assertThat(connectionsSeenBy(observer)).isEqualTo(before);
            observer.keys("redis-scripts:*").forEach(observer::del);
        }
        long execs = redis.calls("exec");
        assertThat(transaction(move(jobs))).extracting(Outcome::get).containsExactly(1L, 1L);
        assertThat(redis.calls("exec")).isEqualTo(execs + 1);
    }

    private static String connectionsSeenBy(Jedis jedis) {
        return jedis.info("stats").replaceFirst("(?s).*total_connections_received:([0-9]+).*", "$1");
    }

    @Test
    void tooManyRequestIdsAreRefusedBeforeAnythingIsSent() {
        Jobs jobs = start("script");
        List<ScriptCall<Long>> calls = IntStream.range(0, 5_001)
                .mapToObj(i -> jobs.addRequest("id" + i, "done", "job" + i))
                .toList();

        assertThatThrownBy(() -> transaction(calls))
                .isInstanceOf(InvalidScriptArgumentException.class)
                .hasMessageContaining("more than 5000 of its calls have a request id");
        assertThat(redis.calls("watch")).isZero();
        assertThat(transaction(calls.subList(0, 5_000)))
                .extracting(Outcome::get)
                .containsOnly(1L);
    }
}
