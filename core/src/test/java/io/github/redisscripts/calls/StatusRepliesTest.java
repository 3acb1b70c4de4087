package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Reply;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.ScriptResult;
import io.github.redisscripts.Status;
import io.github.redisscripts.UnknownStatusException;
import io.github.redisscripts.scripts.Lua;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class StatusRepliesTest extends ContractTest {

    sealed interface Purchase {
        @Status(0)
        record Bought(long remaining) implements Purchase {}

        @Status(100)
        record AlreadyBought() implements Purchase {}

        @Status(200)
        record SoldOut(long available) implements Purchase {}

        @Status(text = "FULL")
        record Full(int waiting) implements Purchase {}

        @Status({201, 202})
        record Deferred(String reason, Optional<Long> until) implements Purchase {}
    }

    enum Creation {
        @Status(value = 0, text = "OK")
        CREATED,
        @Status(100)
        EXISTS
    }

    enum Seat {
        @Status(0)
        NONE_LEFT,
        @Status(1)
        TAKEN,
        @Status(2)
        ALREADY_SEATED
    }

    sealed interface Lookup<T> {
        @Status(0)
        record Found<T>(T value) implements Lookup<T> {}

        @Status(404)
        record Absent<T>() implements Lookup<T> {}
    }

    static class Closed extends RuntimeException {
        Closed(String reason) {
            super(reason);
        }
    }

    static class Shortage extends RuntimeException {
        final long available;

        Shortage(long available) {
            this.available = available;
        }

        Shortage() {
            this(-1);
        }
    }

    /** Each method returns what the Lua that it is given returns. */
    @RedisScript
    interface Replies {

        @Script(value = "run", reply = Reply.TUPLE)
        Purchase purchase(@Arg String lua);

        @Script("run")
        ScriptResult<Long> result(@Arg String lua);

        @Script("run")
        ScriptResult<Optional<String>> optionalResult(@Arg String lua);

        @Script(value = "run", reply = Reply.EITHER)
        Creation migrating(@Arg String lua);

        @Script(value = "run", reply = Reply.TUPLE)
        Optional<String> optional(@Arg String lua);

        @Script(value = "run", reply = Reply.TUPLE)
        Lookup<UUID> lookup(@Arg String lua);

        @Script("run")
        void nothing(@Arg String lua);

        @Script(value = "run", reply = Reply.TUPLE)
        @OnStatus(code = 200, raise = Closed.class)
        @OnStatus(from = 900, to = 999, raise = Shortage.class)
        long tuple(@Arg String lua);

        @Script(value = "run", reply = Reply.BARE)
        @OnStatus(code = -1, raise = Closed.class)
        @OnStatus(text = "SOLD_OUT", raise = Shortage.class)
        long bare(@Arg String lua);
    }

    private Replies replies() {
        return fixture.file("run.lua", "return loadstring('return ' .. ARGV.lua)()")
                .start(Replies.class);
    }

    @Test
    void codeChoosesTheRecordAndThePayloadFillsIt() {
        Replies replies = replies();
        assertThat(replies.purchase("{0, 7}")).isEqualTo(new Purchase.Bought(7));
        assertThat(replies.purchase("{200, 3}")).isEqualTo(new Purchase.SoldOut(3));
        assertThat(replies.purchase("{'FULL', 3}")).isEqualTo(new Purchase.Full(3));
        assertThat(replies.purchase("{202, 'x', 5}")).isEqualTo(new Purchase.Deferred("x", Optional.of(5L)));
        assertThat(replies.purchase("{201, 'x'}")).isEqualTo(new Purchase.Deferred("x", Optional.empty()));
    }

    @Test
    void recordWithoutComponentsIgnoresThePayload() {
        Replies replies = replies();
        assertThat(replies.purchase("{100, 'already-bought'}")).isEqualTo(new Purchase.AlreadyBought());
        assertThat(replies.purchase("{100}")).isEqualTo(new Purchase.AlreadyBought());
    }

    @Test
    void genericSealedTypePassesItsArgumentToItsRecords() {
        UUID id = UUID.randomUUID();
        assertThat(replies().lookup("{0, '" + id + "'}")).isEqualTo(new Lookup.Found<>(id));
    }

    @Test
    void undeclaredCodeIsNeverSuccess() {
        Replies replies = replies();
        assertThatExceptionOfType(UnknownStatusException.class)
                .isThrownBy(() -> replies.purchase("{300, 'secret'}"))
                .withMessageContainingAll(
                        "Replies.purchase", "run.lua", "undeclared status 300", "Declared: 0, 100, 200")
                .withMessageNotContaining("secret")
                .satisfies(ex -> {
                    assertThat(ex.getCode()).isEqualTo(300L);
                    assertThat(ex.getPayload()).containsExactly("secret");
                });
        assertThatThrownBy(() -> replies.tuple("{409, 7}")).isInstanceOf(UnknownStatusException.class);
        assertThatThrownBy(() -> replies.migrating("5")).isInstanceOf(UnknownStatusException.class);
    }

    @Test
    void numericCodesMatchIntegersOnly() {
        Replies replies = replies();
        assertThatThrownBy(() -> replies.purchase("{'0', 7}")).isInstanceOf(UnknownStatusException.class);
        assertThat(replies.bare("'-1'")).isEqualTo(-1);
    }

    @Test
    void explainsThatLuaKeepsNoNilAtTheEnd() {
        Replies replies = replies();
        assertUnexpected(
                () -> replies.purchase("{0, nil}"),
                "1 element after the code for Bought, got 0",
                "Lua keeps no nil at the end of a table");
    }

    @Test
    void refusesWhatIsNotTheTuple() {
        Replies replies = replies();
        for (String lua : List.of("0", "'OK'", "{}", "{0, 1, 2}", "nil", "{{0}, 1}")) {
            assertUnexpected(() -> replies.purchase(lua), "Replies.purchase", "run.lua", "expected", "got");
            assertUnexpected(() -> replies.result(lua), "Replies.result", "run.lua", "expected", "got");
        }
    }

    @Test
    void scriptResultTakesAnyCode() {
        Replies replies = replies();
        assertThat(replies.result("{409, 7}")).isEqualTo(new ScriptResult<>(409, 7L));
        assertThat(replies.optionalResult("{100}")).isEqualTo(new ScriptResult<>(100, Optional.empty()));
        assertUnexpected(() -> replies.result("{3000000000, 7}"), "an int as the code");
    }

    @Test
    void eitherTakesTheReplyBeforeAndAfterAMigration() {
        Replies replies = replies();
        assertThat(replies.migrating("'OK'")).isEqualTo(Creation.CREATED);
        assertThat(replies.migrating("redis.status_reply('OK')")).isEqualTo(Creation.CREATED);
        assertThat(replies.migrating("{0, 'created'}")).isEqualTo(Creation.CREATED);
        assertThat(replies.migrating("{100}")).isEqualTo(Creation.EXISTS);
    }

    @Test
    void bareVoidSwallowsNoFailure() {
        Replies replies = replies();
        List.of("nil", "0", "redis.status_reply('OK')").forEach(replies::nothing);
        assertUnexpected(() -> replies.nothing("-1"), "expected nil, 'OK' or 0 for void, got -1");
        assertUnexpected(() -> replies.nothing("{200, 'closed'}"), "got an array of 2 elements");
    }

    @Test
    void tupleWithoutPayloadIsEmpty() {
        Replies replies = replies();
        assertThat(replies.optional("{0}")).isEmpty();
        assertThat(replies.optional("{0, false}")).isEmpty();
        assertThat(replies.optional("{0, 'a'}")).contains("a");
    }

    @Test
    void exceptionIsBuiltFromThePayloadElseAMessageElseNothing() {
        Replies replies = replies();
        assertThat(replies.tuple("{0, 5}")).isEqualTo(5);
        assertThatThrownBy(() -> replies.tuple("{200, 'closed'}"))
                .isInstanceOf(Closed.class)
                .hasMessage("closed");
        assertThatThrownBy(() -> replies.tuple("{200}"))
                .isInstanceOf(Closed.class)
                .hasMessageContainingAll("Replies.tuple", "status 200");
        assertThatThrownBy(() -> replies.tuple("{900, 4}"))
                .isInstanceOf(Shortage.class)
                .extracting("available")
                .isEqualTo(4L);
        assertThatThrownBy(() -> replies.tuple("{999, 'x'}"))
                .isInstanceOf(Shortage.class)
                .extracting("available")
                .isEqualTo(-1L);
    }

    @Test
    void errorReplyRaisesItsExceptionOnEveryServer() {
        Replies replies = replies();
        assertThatThrownBy(() -> replies.bare("redis.error_reply('SOLD_OUT')")).isInstanceOf(Shortage.class);
        assertThatThrownBy(() -> replies.bare("{err = 'SOLD_OUT'}")).isInstanceOf(Shortage.class);
        assertThatThrownBy(() -> replies.bare("redis.error_reply('SOLD_OUT 3')"))
                .extracting("available")
                .isEqualTo(3L);
        assertThatThrownBy(() -> replies.bare("redis.error_reply('SOLD_OUTSIDE')"))
                .isInstanceOf(ScriptFailedException.class);
    }

    @RedisScript
    @OnStatus(
            code = {-2, 200},
            raise = Closed.class)
    interface Inferred {

        @Lua("if ARGV.n == '0' then return 0 elseif ARGV.n == '1' then return 1 end return 2")
        Seat seat(@Arg int n);

        @Lua("""
                if tonumber(redis.call('GET', KEYS.stock)) < tonumber(ARGV.n) then return -1 end
                return redis.call('DECRBY', KEYS.stock, ARGV.n)""")
        @OnStatus(code = -1, raise = Shortage.class)
        long deduct(@Key String stock, @Arg int n);

        @Lua("if ARGV.n == '-2' then return -2 end return 200")
        long count(@Arg int n);

        @Lua("return {200, 3}")
        Purchase purchase();

        @Lua("return {200, 3}")
        @OnStatus(code = 200, raise = Shortage.class)
        void overriding();
    }

    @Test
    void literalReturnsTellTheFormOfTheReply() {
        Inferred scripts = fixture.start(Inferred.class);
        assertThat(List.of(scripts.seat(0), scripts.seat(1), scripts.seat(2))).containsExactly(Seat.values());
        redis.run(jedis -> jedis.set("stock", "5"));
        assertThat(scripts.deduct("stock", 5)).isZero();
        assertThatThrownBy(() -> scripts.deduct("stock", 1)).isInstanceOf(Shortage.class);
    }

    @Test
    void interfacesCodesComeLastAndLeaveBareCountsAlone() {
        Inferred scripts = fixture.start(Inferred.class);
        assertThat(scripts.count(1)).isEqualTo(200);
        assertThatThrownBy(() -> scripts.count(-2)).isInstanceOf(Closed.class);
        assertThat(scripts.purchase()).isEqualTo(new Purchase.SoldOut(3));
        assertThatThrownBy(scripts::overriding).isInstanceOf(Shortage.class);
    }
}
