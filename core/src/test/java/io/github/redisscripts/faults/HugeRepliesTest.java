package io.github.redisscripts.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.scripts.Lua;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A reply that makes the server close its connection. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("load")
class HugeRepliesTest extends OwnServerTest {

    @Test
    void replyThatBreaksItsConnectionFailsAfterAFewRepeatsThatHarmNoOtherCall() {
        redis.run(jedis -> jedis.configSet("client-output-buffer-limit", "normal 1mb 0 0"));
        Counter counter = fixture.on(redis).start(Counter.class, Huge.class);

        CompletableFuture<String> huge = fixture.get(Huge.class).read();
        long unknown = 0;
        for (int i = 0; i < 1_000_000 && !huge.isDone(); i++) {
            unknown += catchThrowable(() -> counter.count("k")) != null ? 1 : 0;
        }

        assertThatThrownBy(huge::join)
                .cause()
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("client-output-buffer-limit");
        assertThat(fixture.connectionCounts().lost()).isEqualTo(5);
        assertThat(unknown).as("only the first sending shares its connection").isLessThanOrEqualTo(1);
    }

    @Test
    void repeatsThatMeetAHugeReplyStillSucceed() {
        redis.run(jedis -> jedis.configSet("client-output-buffer-limit", "normal 1mb 0 0"));
        Counter counter = fixture.on(redis).start(Counter.class, Huge.class);

        CompletableFuture<String> huge = fixture.get(Huge.class).read();
        List<CompletableFuture<Long>> others = Stream.generate(
                        () -> counter.countAtLeastOnceCall("k").executeAsync())
                .limit(200)
                .toList();

        assertThat(others).extracting(CompletableFuture::join).allMatch(count -> count > 0);
        assertThatThrownBy(huge::join).hasCauseInstanceOf(OutcomeUnknownException.class);
    }

    @RedisScript
    interface Huge {

        @Lua("return string.rep('x', 3000000)")
        @Script(readOnly = true)
        CompletableFuture<String> read();
    }
}
