package io.github.redisscripts.calls;

import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.time.temporal.ChronoUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Fields;
import io.github.redisscripts.Json;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Reply;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.Serialized;
import io.github.redisscripts.Status;
import io.github.redisscripts.Unit;
import io.github.redisscripts.factory.RedisScriptFactoryBuilder;
import java.io.Serializable;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.data.redis.serializer.SerializationException;
import reactor.core.publisher.Mono;

/** Results that an annotation, or the shape of a command's reply, tells how to read. */
class ResultFormsTest extends ContractTest {

    @Fields
    record Profile(
            String name,
            int visits,
            Optional<String> email,
            @Unit(SECONDS) @Nullable Instant seen) {}

    record Score(String member, double points) {}

    record Job(long id, String kind) implements Serializable {}

    @Json
    record Note(String text) {}

    record Box<T>(long version, T content) {}

    record Point(int x, int y) {}

    /** Only its converter can build it. */
    record Address(URI uri) {}

    sealed interface Lookup {
        @Status(0)
        @Fields
        record Found(String name) implements Lookup {}

        @Status(1)
        record Counted(long count, Void unused) implements Lookup {}
    }

    interface Queue<T> {
        @Script("run")
        List<T> inherited(@Arg String lua);
    }

    /** Each method returns the value of the Lua expression that it is given. */
    @RedisScript
    interface Forms extends Queue<@Json Job> {

        @Script("run")
        Profile profile(@Arg String lua);

        @Script("run")
        Optional<Profile> optionalProfile(@Arg String lua);

        @Script("run")
        List<@Fields Job> jobHashes(@Arg String lua);

        @Script(value = "run", reply = Reply.TUPLE)
        Lookup lookup(@Arg String lua);

        @Script("run")
        List<Score> scores(@Arg String lua);

        @Script("run")
        Optional<Score> best(@Arg String lua);

        @Script("run")
        Mono<Score> bestLater(@Arg String lua);

        @Script(value = "run", reply = Reply.TUPLE)
        Optional<Score> bestInTuple(@Arg String lua);

        @Script("run")
        @Unit(MILLIS)
        Duration millis(@Arg String lua);

        @Script("run")
        @Unit(DAYS)
        Map<String, Instant> days(@Arg String lua);

        @Script("run")
        Duration withoutUnit(@Arg String lua);

        @Script("run")
        List<@Json Job> jobs(@Arg String lua);

        @Script("run")
        ScriptCall<Map<String, @Json Job>> jobsByName(@Arg String lua);

        @Script("run")
        @Json
        Job[] jobArray(@Arg String lua);

        @Script("run")
        Box<@Json Job> boxed(@Arg String lua);

        @Script("run")
        List<Note> notes(@Arg String lua);

        @Script("run")
        @Serialized("java")
        Optional<Job> serialized(@Arg String lua);

        @Script("run")
        List<@Serialized("java") Job> eachSerialized(@Arg String lua);

        @Script("run")
        @Serialized("java")
        List<Job> whollySerialized(@Arg String lua);

        @Script("run")
        Point point(@Arg String lua);

        @Script("run")
        List<Point> points(@Arg String lua);

        @Script("run")
        Address address(@Arg String lua);
    }

    private static void addConversions(RedisScriptFactoryBuilder builder) {
        builder.serializer("java", RedisSerializer.java());
        builder.converter(String.class, Point.class, text -> new Point(text.charAt(0) - '0', text.charAt(2) - '0'));
        builder.converter(String.class, Address.class, text -> new Address(URI.create(text)));
    }

    private static final String JOB = "cjson.encode({id = 7, kind = 'mail'})";
    private static final Job MAIL = new Job(7, "mail");

    private Forms forms;

    @BeforeEach
    void start() {
        forms = fixture.with(ResultFormsTest::addConversions)
                .file("run.lua", "return loadstring('return ' .. ARGV.lua)()")
                .start(Forms.class);
    }

    @Test
    void hashFillsARecordByName() {
        redis.run(jedis -> jedis.hset("ann", Map.of("visits", "3", "unknown", "x", "name", "Ann", "seen", "60")));

        assertThat(forms.profile("redis.call('HGETALL', 'ann')"))
                .isEqualTo(new Profile("Ann", 3, Optional.empty(), Instant.ofEpochSecond(60)));
        assertThat(forms.jobHashes("{{'kind', 'mail', 'id', 7}}")).containsExactly(MAIL);
        assertThat(forms.lookup("{0, redis.call('HGETALL', 'ann')}")).isEqualTo(new Lookup.Found("Ann"));
        assertThat(forms.lookup("{0, 'name', 'Ann'}")).isEqualTo(new Lookup.Found("Ann"));
        assertUnexpected(() -> forms.profile("{'name', 'Ann'}"), "no field 'visits'", "Optional");
        assertUnexpected(() -> forms.profile("{'name', 'Ann', 'visits', 'x'}"), "in the field 'visits'");
        assertUnexpected(() -> forms.profile("{'name', 'Ann', 'name', 'Bo'}"), "'name' twice");
        assertUnexpected(() -> forms.profile("{'name'}"), "the pairs of Profile");
    }

    @Test
    void emptyArrayIsAMissingRecord() {
        assertThat(forms.optionalProfile("redis.call('HGETALL', 'nobody')")).isEmpty();
        assertThat(forms.best("redis.call('ZPOPMAX', 'nobody')")).isEmpty();
        assertThat(forms.bestLater("{}").blockOptional()).isEmpty();
        assertThat(forms.bestInTuple("{}")).isEmpty();
        assertThat(forms.bestInTuple("{0, {}}")).isEmpty();
        assertUnexpected(() -> forms.profile("redis.call('HGETALL', 'nobody')"), "if the hash can be missing");
    }

    @Test
    void trailingVoidMayBeLeftOut() {
        assertThat(forms.lookup("{1, 5}")).isEqualTo(new Lookup.Counted(5, null));
    }

    @Test
    void membersWithScoresAreReadAsPairs() {
        redis.run(jedis -> jedis.zadd("board", Map.of("ann", 1.5, "bo", 2.0)));
        String range = "redis.call('ZRANGE', 'board', 0, -1, 'WITHSCORES')";

        for (String lua : List.of(range, "redis.setresp(3) or " + range)) {
            assertThat(forms.scores(lua)).containsExactly(new Score("ann", 1.5), new Score("bo", 2));
        }
        assertUnexpected(() -> forms.scores("{'ann', '1', 'bo'}"), "the pairs of List<Score>");
        assertUnexpected(() -> forms.scores("{'ann', '1', 'bo', 'x'}"), "in pair 2");
    }

    @Test
    void unitMakesATimeOfANumber() {
        assertThat(forms.millis("1500")).isEqualTo(Duration.ofMillis(1500));
        assertThat(forms.millis("'-2'")).isEqualTo(Duration.ofMillis(-2));
        assertThat(forms.days("{'due', 2}")).containsExactly(entry("due", Instant.parse("1970-01-03T00:00:00Z")));
        assertThat(forms.withoutUnit("'PT2S'")).isEqualTo(Duration.ofSeconds(2));
        assertUnexpected(() -> forms.millis("'1.5'"), "for Duration in MILLIS");
        assertUnexpected(() -> forms.days("{'due', 2^52}"), "more DAYS");
        assertUnexpected(() -> forms.withoutUnit("1500"), "@Unit");
    }

    @Test
    void jsonOnATypeReadsEachElement() {
        assertThat(forms.jobs("{" + JOB + ", " + JOB + "}")).containsExactly(MAIL, MAIL);
        assertThat(forms.inherited("{" + JOB + "}")).containsExactly(MAIL);
        assertThat(forms.boxed("{2, " + JOB + "}")).isEqualTo(new Box<>(2, MAIL));
        assertThat(forms.notes("{cjson.encode({text = 'a'})}")).containsExactly(new Note("a"));
        assertThat(forms.jobArray("'[' .. " + JOB + " .. ']'")).containsExactly(MAIL);
        assertThat(fixture.factory()
                        .pipeline(List.of(forms.jobsByName("{'a', " + JOB + "}")))
                        .get(0)
                        .get())
                .containsExactly(entry("a", MAIL));
    }

    @Test
    void serializerReadsWhatATemplateWrote() {
        RedisTemplate<String, Object> template = new RedisTemplate<>();
        template.setConnectionFactory(fixture.connections());
        template.setKeySerializer(RedisSerializer.string());
        template.afterPropertiesSet();
        template.opsForValue().set("job", MAIL);
        template.opsForValue().set("jobs", new ArrayList<>(List.of(MAIL)));
        template.opsForValue().set("texts", new ArrayList<>(List.of("a")));

        assertThat(forms.serialized("redis.call('GET', 'job')")).contains(MAIL);
        assertThat(forms.serialized("redis.call('GET', 'none')")).isEmpty();
        assertThat(forms.eachSerialized("redis.call('MGET', 'job', 'job')")).containsExactly(MAIL, MAIL);
        assertThat(forms.whollySerialized("redis.call('GET', 'jobs')")).containsExactly(MAIL);
        assertUnexpected(() -> forms.serialized("redis.call('GET', 'jobs')"), "expected Job", "ArrayList");
        assertUnexpected(() -> forms.whollySerialized("redis.call('GET', 'texts')"), "another type");
        assertThatThrownBy(() -> forms.serialized("'secret'"))
                .hasMessageContaining("the serializer 'java' cannot read")
                .hasMessageNotContaining("secret")
                .hasCauseInstanceOf(SerializationException.class);
    }

    @Test
    void converterOfARecordGetsOnlyStrings() {
        assertThat(forms.point("{1, 2}")).isEqualTo(new Point(1, 2));
        assertThat(forms.point("'1,2'")).isEqualTo(new Point(1, 2));
        assertThat(forms.points("{{1, 2}, '3,4'}")).containsExactly(new Point(1, 2), new Point(3, 4));
        assertThat(forms.points("{'1,2', '3,4'}")).containsExactly(new Point(1, 2), new Point(3, 4));
        assertThat(forms.address("'a:b'")).isEqualTo(new Address(URI.create("a:b")));
    }
}
