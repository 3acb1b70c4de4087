package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.Arg;
import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RedisScriptException;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.RequestIdReusedException;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.factory.RedisScriptFactory.Target;
import io.github.redisscripts.servers.RedisServer;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class KeysOfAFailureTest {

    @AutoClose
    private final Scripts fixture = new Scripts().on(RedisServer.shared()).with(builder -> builder.keyPrefix("eu:"));

    @RedisScript(unchecked = {"unused", "reply-shape"})
    interface Accounts {
        @Script(source = "if ARGV.how == 'raise' then error('no') end return ARGV.how")
        ScriptCall<Long> fail(@Key List<String> users, @Arg String how);

        @Script(source = "return 1")
        ScriptCall<Long> pay(@RequestId("keys-of-a-failure") UUID id, @Key String user, @Arg int cents);
    }

    @Test
    void anExceptionHasTheKeysOfItsCallOutsideItsMessage() {
        Accounts accounts = fixture.start(Accounts.class);
        List<String> users = List.of("hush-ann", "hush-bob");
        ScriptCall<Long> raising = accounts.fail(users, "raise");
        String[] sent = {"eu:hush-ann", "eu:hush-bob"};

        assertKeys(catchThrowable(raising::execute), ScriptFailedException.class, sent);
        assertKeys(catchThrowable(raising.executeAsync()::join).getCause(), ScriptFailedException.class, sent);
        assertKeys(
                fixture.factory().pipeline(List.of(raising)).get(0).failure().orElseThrow(),
                ScriptFailedException.class,
                sent);
        assertKeys(catchThrowable(accounts.fail(users, "text")::execute), UnexpectedReplyException.class, sent);
        assertKeys(catchThrowable(() -> accounts.fail(users, null)), InvalidScriptArgumentException.class);

        UUID id = UUID.randomUUID();
        accounts.pay(id, "hush-ann", 1).execute();
        ScriptCall<Long> other = accounts.pay(id, "hush-ann", 2);
        assertKeys(catchThrowable(other::execute), RequestIdReusedException.class, "eu:hush-ann");
        assertKeys(catchThrowable(other::lookUp), RequestIdReusedException.class, "eu:hush-ann");

        fixture.factory().close();
        assertKeys(catchThrowable(raising::execute), ScriptNotRunException.class, sent);
    }

    @Test
    void soHasARefusalOfKeysInTwoSlots() {
        Accounts accounts = fixture.target(Target.CLUSTER).start(Accounts.class);

        assertKeys(
                catchThrowable(() -> accounts.fail(List.of("hush-ann", "hush-bob"), "1")),
                InvalidScriptArgumentException.class,
                "eu:hush-ann",
                "eu:hush-bob");
    }

    private static void assertKeys(Throwable thrown, Class<? extends RedisScriptException> type, String... keys) {
        assertThat(thrown).isInstanceOf(type).hasMessageNotContaining("hush");
        assertThat(type.cast(thrown).getKeys()).containsExactly(keys);
    }
}
