package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TcpProxy;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A {@code readOnly} script that writes after all, which the checks cannot always see. */
@Tag("lettuce")
class ReadOnlyTest extends OwnServerTest {

    @RedisScript
    interface Reads {

        @Lua("return redis.call(ARGV.command, KEYS.key) or 0")
        @Script(readOnly = true)
        ScriptCall<Long> run(@Key String key, @Arg String command);

        @Lua("return redis.call('GET', KEYS.key) or 0")
        @Script(readOnly = true)
        ScriptCall<Long> get(@Key String key);
    }

    private final RedisServer old = RedisServer.isRedis7()
            ? RedisServer.start("rename-command EVALSHA_RO \"\"", "rename-command EVAL_RO \"\"")
            : RedisServer.start();
    private final TcpProxy toOld = new TcpProxy(old);

    @AfterEach
    void stopOldServer() {
        toOld.close();
        old.close();
    }

    @ParameterizedTest
    @EnumSource
    void redisRefusesTheWrite(Way way) {
        assumeRedis7("EVALSHA_RO");
        Reads reads = fixture.start(Reads.class);
        assertThatThrownBy(() -> send(way, reads.run("k", "INCR")))
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContaining("read-only");
        assertThat(runs("k")).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"ALONE", "PIPELINE"})
    void whereRedisCannotRefuseOnlyAProvedReadIsRepeated(Way way) {
        Reads reads = fixture.on(toOld.port()).start(Reads.class);
        assertThat(send(way, reads.get("k"))).isZero();

        toOld.dropNextReplyStarting(":");
        assertThatThrownBy(() -> send(way, reads.run("k", "INCR"))).isInstanceOf(OutcomeUnknownException.class);
        toOld.dropNextReplyStarting("$");
        assertThat(send(way, reads.get("k"))).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void bareUnknownCommandFallsBackToo(Way way) {
        toOld.rewriteReplies(reply -> reply.replaceAll("-ERR unknown command[^\r]*", "-ERR unknown command"));
        assertThat(send(way, fixture.on(toOld.port()).start(Reads.class).get("k")))
                .isZero();
    }

    @Test
    void firstPipelineKeepsAReadBeforeAWriteOnItsKey() {
        Reads reads = fixture.on(toOld.port()).start(Reads.class, Counter.class);
        assertThat(pipeline(List.of(reads.get("k"), fixture.get(Counter.class).countCall("k"), reads.get("k"))))
                .extracting(Outcome::get)
                .containsExactly(0L, 1L, 1L);
    }
}
