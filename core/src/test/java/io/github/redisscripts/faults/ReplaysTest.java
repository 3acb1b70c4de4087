package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.Receipt;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.RequestIdReusedException;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.Unit;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Mono;

/** What a caller and an operator learn of a request that has run before. */
@Execution(ExecutionMode.CONCURRENT)
class ReplaysTest extends OwnServerTest {

    static final class EmptyException extends RuntimeException {}

    private static final String ADD = "return redis.call('INCRBY', KEYS.key, ARGV.cents)";

    @RedisScript
    interface Wallets {

        @Script(source = ADD)
        ScriptCall<Receipt<Long>> add(@RequestId("add") String id, @Key String key, @Arg long cents);

        @Script(source = ADD)
        Mono<Receipt<Long>> addMono(@RequestId("add") String id, @Key String key, @Arg long cents);

        @Script(source = ADD)
        CompletableFuture<Receipt<Long>> addAsync(@RequestId("add") String id, @Key String key, @Arg long cents);

        @Script(source = "return redis.call('LPOP', KEYS.key)")
        Mono<Receipt<Optional<String>>> pop(@RequestId("pop") String id, @Key String key);

        @Script(source = "if redis.call('DEL', KEYS.key) == 0 then return -1 end")
        @OnStatus(code = -1, raise = EmptyException.class)
        Receipt<Void> take(@RequestId("take") String id, @Key String key);

        @Script(source = ADD)
        @Unit(ChronoUnit.SECONDS)
        Receipt<Duration> extend(@RequestId("extend") String id, @Key String key, @Arg long cents);

        @Script(source = ADD)
        ScriptCall<Long> debit(@RequestId(value = "debit", key = "key") String id, @Key String key, @Arg long cents);
    }

    private Wallets start() {
        return fixture.start(Wallets.class, Counter.class);
    }

    @ParameterizedTest
    @EnumSource
    void onlyAnotherCallsRunIsAReplayAndDeletingTheKeyAllowsANewOne(Way way) {
        ScriptCall<Receipt<Long>> call = start().add("id", "k", 5);
        proxy.dropNextReplyStarting(way == Way.TRANSACTION ? "+QUEUED" : ":");

        Receipt<Long> first = send(way, call);

        assertThat(first)
                .extracting(Receipt::value, Receipt::replayed)
                .as("its own reply was lost")
                .containsExactly(5L, false);
        assertThat(send(way, call)).isEqualTo(new Receipt<>(5L, true, first.key()));
        redis.run(jedis -> jedis.del(first.key()));
        assertThat(send(way, call)).isEqualTo(new Receipt<>(10L, false, first.key()));
    }

    @Test
    void receiptComesInEveryShape() {
        Wallets wallets = start();

        assertThat(wallets.addMono("id", "k", 5).block().replayed()).isFalse();
        assertThat(wallets.addAsync("id", "k", 5).join().replayed()).isTrue();
        assertThat(wallets.pop("id", "list").block().value()).isEmpty();
        assertThat(wallets.take("id", "k").value()).isNull();
        assertThat(wallets.extend("id", "lease", 5).value()).hasSeconds(5);
    }

    @Test
    void failureAfterTheDataWasFixedSaysThatItIsAReplayAndNamesItsReceipt() {
        Wallets wallets = start();
        assertThatThrownBy(() -> wallets.take("id", "k"))
                .isInstanceOf(EmptyException.class)
                .hasNoSuppressedExceptions();
        redis.run(jedis -> jedis.set("k", "1"));
        String receipt =
                redis.ask(jedis -> jedis.keys("redis-scripts:*")).iterator().next();

        Throwable replay = catchThrowable(() -> wallets.take("id", "k"));

        assertThat(replay).isInstanceOf(EmptyException.class);
        assertThat(replay.getSuppressed())
                .singleElement()
                .asString()
                .contains("did not run again", "StoredOutcome.forget()", receipt);
    }

    private List<Outcome<Object>> transfer(Wallets wallets, String id, String to, long debit) {
        return transaction(List.of(
                wallets.debit(id, "ann", debit),
                wallets.add(id, to, 10),
                fixture.get(Counter.class).countCall("transfers")));
    }

    @ParameterizedTest
    @CsvSource({"cy, -10", "cy, -11", "bob, -11"})
    void transactionWithAReusedIdRunsNothing(String to, long debit) {
        Wallets wallets = start();
        transfer(wallets, "id", "bob", -10);

        assertThat(transfer(wallets, "id", to, debit))
                .extracting(outcome -> outcome.failure().orElseThrow())
                .hasExactlyElementsOfTypes(
                        RequestIdReusedException.class, RequestIdReusedException.class, ScriptNotRunException.class);

        assertThat(Stream.of("ann", "bob", "cy", "transfers").map(this::runs)).containsExactly(-10L, 10L, 0L, 1L);
        assertThat(transfer(wallets, "id", "bob", -10).get(0).get())
                .as("the true repeat")
                .isEqualTo(-10L);
    }

    @Test
    void repeatsOfATransactionThatRaceAllGetItsOutcome() {
        Wallets wallets = start();
        Supplier<List<Object>> transfers = () -> IntStream.range(0, 200)
                .mapToObj(i ->
                        transaction(List.of(wallets.debit("id" + i, "ann", -1), wallets.debit("id" + i, "bob", 1))))
                .<Object>map(outcomes -> outcomes.get(1).get())
                .toList();

        List<CompletableFuture<List<Object>>> rivals = Stream.generate(
                        () -> CompletableFuture.supplyAsync(transfers, task -> new Thread(task).start()))
                .limit(4)
                .toList();

        assertThat(rivals).extracting(CompletableFuture::join).containsOnly(transfers.get());
        assertThat(runs("bob")).isEqualTo(200);
    }

    @Test
    void transactionThatUsesOneIdForTwoRequestsRunsNothing() {
        Wallets wallets = start();

        assertThat(transaction(List.of(wallets.add("id", "k", 1), wallets.add("id", "k", 2))))
                .allSatisfy(outcome -> assertThat(outcome.failure()).containsInstanceOf(ScriptNotRunException.class));
        assertThat(runs("k")).isZero();
    }

    @Test
    void receiptThatAppearsJustBeforeATransactionStopsItToo() {
        Wallets wallets = start();
        transfer(wallets, "warm-up", "bob", 0);
        long reads = redis.calls("mget");
        proxy.holdRequests(request -> request.contains("MULTI"));
        CompletableFuture<List<Outcome<Object>>> late = CompletableFuture.supplyAsync(
                () -> transfer(wallets, "id", "cy", -10), task -> new Thread(task).start());
        waitUntil("it has found no receipts", () -> redis.calls("mget") == reads + 1);

        wallets.debit("id", "ann", -7).execute();
        proxy.releaseRequests();

        assertThat(late.join().get(1).failure()).containsInstanceOf(RequestIdReusedException.class);
        assertThat(runs("cy")).isZero();
    }
}
