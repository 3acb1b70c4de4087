package io.github.redisscripts.calls;

import static java.time.temporal.ChronoUnit.MILLIS;
import static java.time.temporal.ChronoUnit.WEEKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Fields;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.Serialized;
import io.github.redisscripts.Unit;
import io.github.redisscripts.factory.RedisScriptFactoryBuilder;
import io.github.redisscripts.servers.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.serializer.RedisSerializer;

/** A result that is declared wrongly stops startup, with a remedy. */
class ResultDeclarationsTest {

    @AutoClose
    final Scripts fixture = new Scripts().on(RedisServer.shared());

    record Name(String first, String last) {}

    record Lease(@Unit(MILLIS) long left) {}

    @RedisScript
    interface Misplaced {

        @Script("any")
        @Unit(MILLIS)
        long unitOnANumber();

        @Script("any")
        Lease unitOnAComponent();

        @Script("any")
        @Json
        List<@Unit(MILLIS) Duration> unitInJson();

        @Script("any")
        @Unit(WEEKS)
        Duration coarse();

        @Script("any")
        @Fields
        List<String> fieldsOfText();

        @Script("any")
        @Json
        @Serialized("text")
        String both();

        @Script("any")
        @Serialized("absent")
        Name noBean();

        @Script("any")
        @Serialized("text")
        Name otherType();

        @Script("any")
        Unit meantForKotlin();
    }

    record Point(int x, int y) {}

    @RedisScript
    interface Misread {

        @Script(source = "return redis.call('HGETALL', KEYS.key)")
        Optional<Name> hashByPosition(@Key String key);

        @Script(source = "return redis.call('HMGET', KEYS.key, 'first', 'last')")
        @Fields
        Name valuesByName(@Key String key);

        @Script(source = "return redis.call('ZRANGE', KEYS.key, 0, -1)")
        List<Name> membersAsPairs(@Key String key);

        @Script(source = "return redis.call('LRANGE', KEYS.key, 0, -1)")
        List<Name> listAsPairs(@Key String key);

        @Script(source = "return redis.call('SPOP', KEYS.key, 2)")
        List<Name> poppedAsPairs(@Key String key);

        @Script(source = "return redis.call('ZRANGE', KEYS.key, 0, -1, 'WITHSCORES')")
        List<Point> pairsWithAConverter(@Key String key);

        @Script(source = "return redis.call('PTTL', KEYS.key)")
        Duration numberWithoutUnit(@Key String key);

        @Script(source = "return redis.call('LRANGE', KEYS.key, 0, -1)")
        @Json
        List<Name> elementsAsOneDocument(@Key String key);
    }

    private static void addConversions(RedisScriptFactoryBuilder builder) {
        builder.converter(String.class, Point.class, text -> new Point(text.length(), 0));
    }

    @Test
    void replyThatWouldBeMisreadIsReported() {
        assertThat(fixture.with(ResultDeclarationsTest::addConversions).report(Misread.class))
                .contains(
                        "Put @Fields on Name.",
                        "remove @Fields to read them by position",
                        "List<Name> would read them as pairs",
                        "error [reply-shape] Misread.listAsPairs",
                        "error [reply-shape] Misread.poppedAsPairs",
                        "Point has a Converter, which would get each string alone",
                        "@Unit(ChronoUnit.MILLIS)",
                        "declare List<@Json Name>");
    }

    @RedisScript
    interface Empty {

        @Script(source = "return {}")
        void nothing();

        @Script(source = "return {}")
        Optional<Name> nobody();

        @Script(source = "if ARGV.fail == '1' then return {200} end return {}")
        @OnStatus(code = 200, raise = IllegalStateException.class)
        void nothingOrCode(@Arg boolean fail);
    }

    @Test
    void emptyTableIsSuccessOrAMissingRecord() {
        Empty empty = fixture.start(Empty.class);

        assertThatNoException().isThrownBy(empty::nothing);
        assertThatNoException().isThrownBy(() -> empty.nothingOrCode(false));
        assertThatIllegalStateException().isThrownBy(() -> empty.nothingOrCode(true));
        assertThat(empty.nobody()).isEmpty();
    }

    @Test
    void annotationThatCannotApplyIsReported() {
        fixture.file("any.lua", "return loadstring('')()")
                .with(builder -> builder.serializer("text", RedisSerializer.string()));

        assertThat(fixture.report(Misplaced.class))
                .contains(
                        "The @Unit on the result would be ignored. Put it on a Duration, an Instant, a Date, a ZonedDateTime or an OffsetDateTime.",
                        "The @Unit on Lease.left would be ignored.",
                        "Put it on a Duration, an Instant, a Date, a ZonedDateTime or an OffsetDateTime that has no @Json or @Serialized.",
                        "The unit of the result is WEEKS. Use one from NANOS to DAYS.",
                        "The @Fields on the result would be ignored. Put it on a record.",
                        "Both @Json and @Serialized apply to the result. Remove one.",
                        "@Serialized(\"absent\")\n    This needs a RedisSerializer bean of that name.",
                        "whose import hides kotlin.Unit",
                        "The serializer 'text' is for String, and not for Name.");
    }
}
