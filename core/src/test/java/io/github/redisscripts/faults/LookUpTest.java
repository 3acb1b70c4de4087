package io.github.redisscripts.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.Receipt;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.RequestIdReusedException;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.StoredOutcome;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisCluster;
import io.github.redisscripts.servers.TcpProxy;
import io.github.redisscripts.servers.TestScheduler;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** Reading and deleting receipts without running their scripts. */
class LookUpTest extends OwnServerTest {

    @RedisScript
    interface Credits {

        @Lua("if ARGV.cents == '0' then error('no cents') end return redis.call('INCRBY', KEYS.key, ARGV.cents)")
        ScriptCall<Receipt<Long>> add(@RequestId("add") String id, @Key String key, @Arg int cents);

        @Script(value = "add", exactlyOnce = true)
        ScriptCall<Long> addOnce(@Key String key, @Arg int cents);
    }

    @Test
    void lookUpGivesWhatARepeatWouldGetAndWritesNothing() {
        Credits credits = fixture.start(Credits.class);
        assertThat(credits.add("id", "k", 5).lookUp()).isEmpty();
        assertThat(redis.ask(Jedis::dbSize)).isZero();
        String key = credits.add("id", "k", 5).execute().key();
        assertThatThrownBy(credits.add("failing", "k", 0)::execute).isInstanceOf(ScriptFailedException.class);
        redis.run(jedis -> jedis.aclSetUser("default", "-@write", "-@scripting"));

        assertThat(credits.add("id", "k", 5).lookUp().orElseThrow().get()).isEqualTo(new Receipt<>(5L, true, key));
        assertThat(credits.add("failing", "k", 0)
                        .lookUp()
                        .orElseThrow()
                        .failure()
                        .orElseThrow())
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContaining("no cents");
    }

    @Test
    void forgottenRequestRunsAgainAndItsNewReceiptStays() {
        ScriptCall<Receipt<Long>> call = fixture.start(Credits.class).add("id", "k", 5);
        call.execute();
        StoredOutcome<?> first = call.lookUp().orElseThrow();

        assertThat(first.forget()).isTrue();

        assertThat(first.forget()).isFalse();
        assertThat(call.lookUp()).isEmpty();
        assertThat(call.execute()).extracting(Receipt::value, Receipt::replayed).containsExactly(10L, false);
        assertThat(first.forget()).isFalse();
        assertThat(call.execute().replayed()).isTrue();
    }

    @Test
    void receiptOfAnotherRequestOrALaterFormatIsNotGiven() {
        Credits credits = fixture.start(Credits.class);
        String key = credits.add("id", "k", 5).execute().key();

        assertThatThrownBy(credits.add("id", "k", 6)::lookUp).isInstanceOf(RequestIdReusedException.class);
        assertThat(credits.add("id", "k", 5).execute().replayed()).isTrue();

        redis.run(jedis -> jedis.setrange(key.getBytes(UTF_8), 0, new byte[] {'9'}));
        assertThatThrownBy(credits.add("id", "k", 5)::lookUp)
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("format");

        assertThat(redis.<Boolean>ask(jedis -> jedis.exists(key))).isTrue();
    }

    @Test
    void callWithoutARequestIdHasNoReceiptToAskFor() {
        ScriptCall<Long> call = fixture.start(Credits.class).addOnce("k", 5);

        assertThatThrownBy(call::lookUp)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("@RequestId");
    }

    /** A second deletion would answer false. */
    @Test
    void lostReadIsSentAgainButALostDeletionIsNot() {
        ScriptCall<Receipt<Long>> call = fixture.start(Credits.class).add("id", "k", 5);
        call.execute();

        proxy.dropNextReply(TcpProxy.Close.FIN);
        assertThat(call.lookUp().orElseThrow().get().value()).isEqualTo(5);
        StoredOutcome<?> first = call.lookUp().orElseThrow();
        proxy.dropNextReplyStarting(":");
        assertThatThrownBy(first::forget).isInstanceOf(OutcomeUnknownException.class);
        assertThat(redis.calls("del")).isOne();
    }

    @Test
    void refusalNamesWhatTheUserLacks() {
        ScriptCall<Receipt<Long>> call = fixture.start(Credits.class).add("id", "k", 5);
        call.execute();

        redis.run(jedis -> jedis.aclSetUser("default", "-del"));
        assertThatThrownBy(call.lookUp().orElseThrow()::forget)
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContainingAll("was not deleted", "DEL");
        redis.run(jedis -> jedis.aclSetUser("default", "-get"));
        assertThatThrownBy(call::lookUp)
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContainingAll("NOPERM", "GET");
    }

    @Test
    void receiptIsFoundOnItsOwnNodeOfACluster() {
        try (Scripts clustered = new Scripts().on(RedisCluster.shared())) {
            Credits credits = clustered.start(Credits.class);
            for (int i = 0; i < 12; i++) {
                ScriptCall<Receipt<Long>> call =
                        credits.add("id", UUID.randomUUID().toString(), 5);
                call.execute();
                assertThat(call.lookUp().orElseThrow().get().value()).isEqualTo(5);
                assertThat(call.lookUp().orElseThrow().forget()).isTrue();
            }
        }
    }

    /** The clock stands still, so only the stop can delete them. */
    @Test
    void spentReceiptsAreDeletedWhenTheApplicationStops() {
        Credits credits = fixture.timedBy(new TestScheduler()).start(Credits.class);
        credits.addOnce("k", 1).execute();
        send(Way.TRANSACTION, credits.addOnce("k", 1));
        assertThat(redis.ask(Jedis::dbSize)).isEqualTo(3);

        fixture.close();

        assertThat(redis.<Set<String>>ask(jedis -> jedis.keys("*"))).containsExactly("k");
    }
}
