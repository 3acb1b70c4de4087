package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientPauseMode;

/** More transactions than connections. */
@Execution(ExecutionMode.CONCURRENT)
class TransactionPoolTest extends OwnServerTest {

    private CompletableFuture<Long> begin(ScriptCall<Long> call) {
        return CompletableFuture.supplyAsync(() -> send(Way.TRANSACTION, call), task -> new Thread(task).start());
    }

    private Counter startWithTheOnlyConnectionBlocked() {
        Counter counter =
                fixture.with(builder -> builder.transactionConnections(1)).start(Counter.class);
        redis.run(jedis -> jedis.clientPause(60_000, ClientPauseMode.WRITE));
        begin(counter.countCall("first"));
        waitUntil(
                "the first has reached Redis",
                () -> redis.info("blocked_clients").equals("1"));
        return counter;
    }

    @Test
    void transactionsRunInTheOrderInWhichTheyBeganToWait() {
        Counter counter = startWithTheOnlyConnectionBlocked();
        List<CompletableFuture<Long>> waiting = new ArrayList<>();
        while (waiting.size() < 20) {
            waiting.add(begin(counter.countCall("k")));
            waitUntil("it waits", () -> fixture.connectionCounts().waiting() == waiting.size());
        }

        redis.run(Jedis::clientUnpause);

        assertThat(waiting).extracting(CompletableFuture::join).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void oneThatTimesOutInLineNamesThePropertyAndGivesUpItsPlace() {
        Counter counter = startWithTheOnlyConnectionBlocked();

        assertThatThrownBy(() -> send(Way.TRANSACTION, counter.countBrieflyCall("k")))
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContaining("redis-scripts.transaction-connections");

        redis.run(Jedis::clientUnpause);
        assertThat(send(Way.TRANSACTION, counter.countCall("k"))).isOne();
    }

    @Test
    void noneOfAThousandFails() {
        Counter counter = fixture.start(Counter.class);

        List<CompletableFuture<Long>> calls = Stream.generate(() -> begin(counter.countCall("k")))
                .limit(1_000)
                .toList();

        assertThat(calls).extracting(CompletableFuture::join).doesNotHaveDuplicates();
        assertThat(fixture.connectionCounts().opened()).isLessThanOrEqualTo(1 + 8);
    }
}
