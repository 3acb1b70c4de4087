package io.github.redisscripts.internal.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.servers.RedisServer;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Methods whose only statuses are texts, which their scripts raise as errors. */
@Tag("compiler")
class ReplyFormTest {

    private static final String REFUSE = "if ARGV.full == '1' then return redis.error_reply('FULL') end ";

    static class FullException extends RuntimeException {}

    record Counted(long count, String name) {}

    @RedisScript
    @OnStatus(text = "FULL", raise = FullException.class)
    interface Forms {
        @Script(source = REFUSE + "local count = redis.call('INCR', KEYS.key) return {count, 'x'}")
        Counted counted(@Key String key, @Arg boolean full);

        @Script(source = REFUSE + "return {0, 'x'}")
        Counted zero(@Arg boolean full);

        @Script(source = REFUSE + "return redis.call('HLEN', KEYS.key)")
        long length(@Key String key, @Arg boolean full);

        @Script(source = REFUSE + "return {0, 7}")
        long payload(@Arg boolean full);

        @Script(source = REFUSE + "return {0, {7, 'x'}}")
        Counted nested(@Arg boolean full);

        @Script(source = "return {}")
        void nothing();
    }

    @Test
    void theReplyIsBareUnlessItsArraysStartWithACode() {
        try (Scripts fixture = new Scripts().on(RedisServer.shared())) {
            Forms forms = fixture.start(Forms.class);
            String key = UUID.randomUUID().toString();

            assertThat(forms.length(key, false)).isZero();
            assertThat(forms.counted(key, false)).isEqualTo(new Counted(1, "x"));
            assertThat(forms.zero(false)).isEqualTo(new Counted(0, "x"));
            assertThat(forms.payload(false)).isEqualTo(7);
            assertThat(forms.nested(false)).isEqualTo(new Counted(7, "x"));
            assertThatExceptionOfType(FullException.class).isThrownBy(() -> forms.counted(key, true));
            assertThatExceptionOfType(FullException.class).isThrownBy(() -> forms.length(key, true));
            forms.nothing();
        }
    }
}
