package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.scripts.Lua;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BatchOutcomesTest extends ContractTest {

    @RedisScript
    interface Mixed {
        @Lua("return redis.call('INCR', KEYS.key)")
        ScriptCall<Long> count(@Key String key);

        @Lua("return redis.call('GET', KEYS.key)")
        @Script(readOnly = true)
        ScriptCall<Optional<String>> read(@Key String key);

        @Lua("return {200, 'closed'}")
        @OnStatus(code = 200, raise = IllegalStateException.class)
        ScriptCall<Void> reject();

        @Lua("redis.call('INCR', KEYS.key) return redis.call('LPOP', KEYS.key)")
        ScriptCall<String> fail(@Key String key);

        @Lua("return {redis.pcall('LPOP', KEYS.key)}")
        ScriptCall<List<String>> failWithin(@Key String key);
    }

    static Stream<Named<BiFunction<RedisScripts, List<ScriptCall<?>>, List<Outcome<Object>>>>> batches() {
        return Stream.of(
                Named.of("pipeline", RedisScripts::pipeline), Named.of("transaction", RedisScripts::transaction));
    }

    @ParameterizedTest
    @MethodSource("batches")
    void eachCallHasItsOwnTypedOutcomeAndNothingRollsBack(
            BiFunction<RedisScripts, List<ScriptCall<?>>, List<Outcome<Object>>> batch) {
        Mixed scripts = fixture.start(Mixed.class);
        List<Outcome<Object>> outcomes = batch.apply(
                fixture.factory(),
                List.of(
                        scripts.read("k"),
                        scripts.count("k"),
                        scripts.reject(),
                        scripts.fail("k"),
                        scripts.failWithin("k"),
                        scripts.read("k")));

        assertThat(outcomes).hasSize(6);
        assertThat(outcomes.get(0).get()).isEqualTo(Optional.empty());
        assertThat(outcomes.get(1).get()).isEqualTo(1L);
        assertThat(outcomes.get(1).failure()).isEmpty();
        assertThatThrownBy(outcomes.get(2)::get)
                .isInstanceOf(IllegalStateException.class)
                .hasMessage("closed")
                .isSameAs(outcomes.get(2).failure().orElseThrow());
        assertThatThrownBy(outcomes.get(3)::get)
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContainingAll("WRONGTYPE", "fail.lua:1");
        assertThatThrownBy(outcomes.get(4)::get)
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContaining("WRONGTYPE");
        assertThat(outcomes.get(5).get()).isEqualTo(Optional.of("2"));
    }

    @ParameterizedTest
    @MethodSource("batches")
    void emptyBatchIsAnEmptyListAndAStrayCallSendsNothing(
            BiFunction<RedisScripts, List<ScriptCall<?>>, List<Outcome<Object>>> batch) {
        Mixed scripts = fixture.start(Mixed.class);
        assertThat(batch.apply(fixture.factory(), List.of())).isEmpty();
        assertThatThrownBy(() -> batch.apply(fixture.factory(), Arrays.asList(scripts.count("k"), null)))
                .isInstanceOf(InvalidScriptArgumentException.class)
                .hasMessageContaining("call 2");
        assertThat(stored("k")).isNull();
    }
}
