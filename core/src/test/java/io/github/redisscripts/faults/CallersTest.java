package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.factory.RedisScriptFactory.Preload;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.core.RedisCallback;
import org.springframework.data.redis.core.RedisOperations;
import org.springframework.data.redis.core.SessionCallback;
import reactor.core.publisher.Mono;

/** Where, and on which threads, a call may be made. */
class CallersTest extends OwnServerTest {

    private static void assertPointsAtRedisScripts(Throwable refusal) {
        assertThat(refusal).isInstanceOf(ScriptNotRunException.class).hasMessageContaining("RedisScripts.transaction");
    }

    private static SessionCallback<Object> session(Function<RedisOperations<?, ?>, Object> body) {
        return new SessionCallback<>() {
            @Override
            public <K, V> Object execute(RedisOperations<K, V> operations) {
                return body.apply(operations);
            }
        };
    }

    @Test
    void callInsideTheCallersMultiIsRefusedAndTheMultiGoesOn() {
        Counter counter = fixture.start(Counter.class);
        Object replies = template().execute(session(operations -> {
            assertThat(counter.count("before")).isOne();
            operations.multi();
            template().opsForValue().increment("theirs");
            assertPointsAtRedisScripts(catchThrowable(() -> counter.count("k")));
            assertPointsAtRedisScripts(
                    catchThrowable(counter.countAsync("k")::join).getCause());
            return operations.exec();
        }));
        assertThat(replies).isEqualTo(List.of(1L));
        assertThat(counter.count("k")).isOne();
    }

    @Test
    void callInsideEitherKindOfTheCallersPipelineIsRefused() {
        Counter counter = fixture.start(Counter.class);
        assertPointsAtRedisScripts(
                catchThrowable(() -> template().executePipelined(session(operations -> counter.count("k")))));
        assertPointsAtRedisScripts(
                catchThrowable(() -> template().executePipelined((RedisCallback<?>) connection -> counter.count("k"))));
        assertThat(counter.count("k")).isOne();
    }

    @Test
    void pipelineThatWasNeverClosedDoesNotBarItsThread() {
        Counter counter = fixture.start(Counter.class);
        try (RedisConnection connection = fixture.connections().getConnection()) {
            connection.openPipeline();
        }
        assertThat(counter.count("k")).isOne();
    }

    @Test
    void blockingCallOnTheEventLoopIsRefusedAtOnce() {
        Counter counter = fixture.timeout(Duration.ofHours(1)).start(Counter.class);
        proxy.holdReplies();
        CompletableFuture<Long> first = counter.countAsync("first");
        CompletableFuture<Long> blocking = first.thenApply(count -> counter.count("k"));
        CompletableFuture<Long> composed = first.thenCompose(count -> counter.countAsync("composed"));
        proxy.releaseReplies();
        // Not joined until they are done: a thread that joins may run the dependents itself.
        waitUntil("both have ended", () -> blocking.isDone() && composed.isDone());
        assertThatThrownBy(blocking::join)
                .cause()
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContaining("event loop");
        assertThat(composed.join()).isOne();
        assertThat(runs("k")).isZero();
    }

    @Test
    void asyncCallsReturnWhileTheFirstConnectHangs() {
        Counter counter = fixture.preload(Preload.OFF).start(Counter.class);
        proxy.holdReplies();
        List<CompletableFuture<Long>> calls = Stream.generate(
                        () -> counter.countMono("k").toFuture())
                .limit(500)
                .toList();
        assertThat(calls).noneMatch(CompletableFuture::isDone);
        proxy.releaseReplies();
        assertThat(calls.stream().map(CompletableFuture::join))
                .doesNotHaveDuplicates()
                .hasSize(500);
        assertThat(runs("k")).isEqualTo(500);
    }

    @Test
    void monoAndScriptCallSendNothingUntilAsked() {
        Counter counter = fixture.start(Counter.class);
        Mono<Long> mono = counter.countMono("k");
        ScriptCall<Long> call = counter.countCall("k");
        assertThat(counter.count("k")).isOne();
        assertThat(mono.block()).isEqualTo(2);
        assertThat(call.execute()).isEqualTo(3);
        assertThat(call.executeAsync().join()).isEqualTo(4);
    }

    @Test
    void asyncMethodSignalsABadArgument() {
        Counter counter = fixture.start(Counter.class);
        assertThatThrownBy(counter.countAsync(null)::join).hasCauseInstanceOf(InvalidScriptArgumentException.class);
        assertThatThrownBy(counter.countMono(null)::block).isInstanceOf(InvalidScriptArgumentException.class);
    }

    /** Virtual threads where the JVM has them. All wait at once, which they could not if waiting pinned a carrier. */
    @Test
    void manyThreadsBlockAtOnce() {
        Counter counter = fixture.start(Counter.class);
        try (SimpleAsyncTaskExecutor threads = new SimpleAsyncTaskExecutor()) {
            boolean virtual = Runtime.version().feature() >= 21;
            int count = virtual ? 5_000 : 300;
            threads.setVirtualThreads(virtual);
            proxy.holdReplies();
            List<CompletableFuture<Long>> calls = Stream.generate(
                            () -> threads.submitCompletable(() -> counter.count("k")))
                    .limit(count)
                    .toList();
            waitUntil("all have been sent", () -> runs("k") == count);
            proxy.releaseReplies();
            assertThat(calls.stream().map(CompletableFuture::join))
                    .doesNotHaveDuplicates()
                    .hasSize(count);
        }
    }
}
