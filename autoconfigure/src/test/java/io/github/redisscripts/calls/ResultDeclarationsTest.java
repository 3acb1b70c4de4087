package io.github.redisscripts.calls;

import static java.time.temporal.ChronoUnit.MILLIS;
import static java.time.temporal.ChronoUnit.WEEKS;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Fields;
import io.github.redisscripts.Json;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.Serialized;
import io.github.redisscripts.Unit;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.RedisServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.serializer.RedisSerializer;

/** A result that is declared wrongly stops startup, with a remedy. */
class ResultDeclarationsTest {

    @AutoClose
    final App app = new App().on(RedisServer.shared());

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

    @Test
    void annotationThatCannotApplyIsReported() {
        app.file("any.lua", "return loadstring('')()").bean("text", RedisSerializer.class, RedisSerializer::string);

        assertThat(app.report(Misplaced.class))
                .contains(
                        "The @Unit on the result would be ignored. Put it on a Duration or an Instant.",
                        "The @Unit on Lease.left would be ignored.",
                        "Put it on a Duration or an Instant that has no @Json or @Serialized.",
                        "The unit of the result is WEEKS. Use one from NANOS to DAYS.",
                        "The @Fields on the result would be ignored. Put it on a record.",
                        "Both @Json and @Serialized apply to the result. Remove one.",
                        "@Serialized(\"absent\") on Name needs a RedisSerializer bean of that name.",
                        "whose import hides kotlin.Unit",
                        "The serializer 'text' is for String, and not for Name.");
    }
}
