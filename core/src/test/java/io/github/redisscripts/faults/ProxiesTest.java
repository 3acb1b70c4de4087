package io.github.redisscripts.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.factory.RedisScriptFactory.Preload;
import io.github.redisscripts.servers.Twemproxy;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Twemproxy itself, and the words of other proxies and servers, put into the replies of a real Redis. */
class ProxiesTest extends OwnServerTest {

    @Test
    void twemproxyThatWasNotDeclaredIsNotSentACall() throws IOException {
        try (Twemproxy twemproxy = new Twemproxy(redis)) {
            Counter counter = fixture.on(twemproxy.port()).start(Counter.class);
            assertThatThrownBy(() -> counter.count("k"))
                    .isInstanceOf(ScriptNotRunException.class)
                    .hasMessageContaining("redis-scripts.target=proxy");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ERR Connection timed out", "upstream failure"})
    void errorOfAProxyLeavesTheOutcomeUnknown(String error) {
        Counter counter = fixture.start(Counter.class);
        proxy.rewriteReplies(reply -> reply.equals(":1\r\n") ? "-" + error + "\r\n" : reply);

        assertThatThrownBy(() -> counter.count("k"))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining(error);
        assertThat(runs("k")).isOne();
        assertThat(counter.countAtLeastOnce("again")).isEqualTo(2);
    }

    @Test
    void errorThatNobodyKnowsIsNotRetriedForLongAndQuotesNoValue() {
        Counter counter = fixture.timeout(Duration.ofHours(1)).start(Counter.class);
        proxy.rewriteReplies(reply -> reply.startsWith(":") ? "-ERR bad key 'secret'\r\n" : reply);

        assertThatThrownBy(() -> counter.countAtLeastOnce("secret"))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("ERR bad key")
                .hasMessageNotContaining("secret");
        assertThat(runs("secret")).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"NOSCRIPT No matching script. Please use EVAL", "ERR NOSCRIPT No matching script"})
    void cacheMissInOtherWordsIsRecovered(String error) {
        Counter counter = fixture.preload(Preload.OFF).start(Counter.class);
        proxy.rewriteReplies(reply -> reply.startsWith("-NOSCRIPT") ? "-" + error + "\r\n" : reply);
        assertThat(counter.count("k")).isOne();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CROSSSLOT Keys in request don't hash to the same slot (context='', command='EVALSHA')",
                "NOPERM shop has no ACL permissions"
            })
    void refusalInOtherWordsIsNotRun(String error) {
        Counter counter = fixture.preload(Preload.OFF).start(Counter.class);
        proxy.rewriteReplies(reply -> reply.startsWith("-NOSCRIPT") ? "-" + error + "\r\n" : reply);
        assertThatThrownBy(() -> counter.count("k"))
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContaining(error.split(" ", 2)[0]);
    }

    @Test
    void tryAgainInOtherWordsIsTriedAgain() {
        Counter counter = fixture.preload(Preload.OFF).start(Counter.class);
        AtomicInteger refusals = new AtomicInteger();
        proxy.rewriteReplies(reply -> reply.startsWith("-NOSCRIPT") && refusals.incrementAndGet() < 3
                ? "-TRYAGAIN Slot is being trimmed\r\n"
                : reply);
        assertThat(counter.count("k")).isOne();
        assertThat(refusals).hasValue(3);
    }
}
