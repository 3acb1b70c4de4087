package io.github.redisscripts.calls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.InvalidScriptException;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.KeyOf;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Reply;
import io.github.redisscripts.Script;
import io.github.redisscripts.Serialized;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.Unit;
import io.github.redisscripts.factory.RedisScriptFactory;
import io.github.redisscripts.factory.RedisScriptFactoryBuilder;
import io.github.redisscripts.servers.RedisServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.serializer.GenericToStringSerializer;
import org.springframework.data.redis.serializer.RedisSerializer;

/** What the author of a script for {@code RedisTemplate} naturally writes. It works, or startup says what to write. */
class AdoptionTest {

    private static final String LONG_ID = "1234567890123456789";

    @AutoClose
    private final Scripts scripts = new Scripts(RedisServer.shared());

    private final String key = UUID.randomUUID().toString();

    private <T> T create(Class<T> type, String lua) {
        return scripts.open(scripts.builder(lua)
                        .serializer("jdk", RedisSerializer.java())
                        .serializer("json", RedisSerializer.json())
                        .serializer("text", new GenericToStringSerializer<>(Long.class)))
                .create(type);
    }

    private AbstractStringAssert<?> assertRefusal(Class<?> type, String lua) {
        return assertThatThrownBy(() -> create(type, lua))
                .isInstanceOf(InvalidScriptException.class)
                .message();
    }

    enum Level {
        LOW,
        HIGH
    }

    @RedisScript(unchecked = "unused")
    interface Typed {
        boolean run(
                @Key String key,
                @Arg @Serialized("jdk") long n,
                @Arg @Serialized("json") String mode,
                @Arg @Json boolean on,
                @Arg @Json Level level,
                @Arg @Json long count,
                @Arg @Serialized("text") long plain,
                @Arg OffsetDateTime opens,
                @Arg ZonedDateTime closes,
                @Arg Period term,
                @Arg Level rank,
                @Arg LocalDate day);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            return (tonumber(ARGV.n) or 1) > 0                  | is never a number, because @Serialized("jdk")
            return ARGV.n + 1 > 0                               | Send it as plain text: @Arg long.
            return math.max(0, ARGV.n) > 0                      | is never a number
            return redis.call('INCRBY', KEYS.key, ARGV.n) > 0   | is never a number
            return ARGV.n == '5'                                | is never '5'
            return ARGV.mode == 'add'                           | sends it as a text such as "1"
            return tonumber(ARGV.mode) == 1                     | is never a number
            return ARGV.on == '1'                               | @Json sends it as a text such as true
            return ARGV.level ~= 'LOW'                          | is never 'LOW'
            return ARGV.opens < ARGV.closes                     | @Arg(unit = ChronoUnit.MILLIS) OffsetDateTime.
            return '2030' >= ARGV.closes                        | is not the order of its values
            return ARGV.term > 'P1D'                            | is not the order of its values
            return ARGV.rank >= 'HIGH'                          | is not the order of its values
            return ARGV.count < ARGV.plain                      | is not the order of its values
            return os.time() > 0                                | call redis.call('TIME')
            return os.date('%Y') == '2030'                      | call redis.call('TIME')
            return redis.call('EXISTS', KEYS.key) == false      | never equals false
            return not redis.call('EXISTS', KEYS.key)           | every number is true
            """)
    void silentMistakeIsAFinding(String lua, String message) {
        assertRefusal(Typed.class, lua).contains(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ARGV.mode == '\"add\"'",
                "ARGV.on == 'true'",
                "ARGV.on == '1' or ARGV.on == 'true'",
                "ARGV.level == '\"LOW\"'",
                "tonumber(ARGV.count) + ARGV.plain == 5",
                "ARGV.day < '2031'",
                "redis.call('ZCOUNT', KEYS.key, 0, 1) ~= false"
            })
    void itsNearMissWorks(String condition) {
        ZonedDateTime time = ZonedDateTime.parse("2030-01-01T00:00Z");

        assertThat(create(Typed.class, "return " + condition)
                        .run(
                                key,
                                1,
                                "add",
                                true,
                                Level.LOW,
                                2,
                                3,
                                time.toOffsetDateTime(),
                                time,
                                Period.ZERO,
                                Level.LOW,
                                time.toLocalDate()))
                .isTrue();
    }

    static class SoldOutException extends RuntimeException {}

    record Ticket(long id, long stamp) {}

    @RedisScript(unchecked = "unused")
    interface Bare {
        @Script(reply = Reply.BARE)
        @OnStatus(code = -1, raise = SoldOutException.class)
        Ticket run(@Arg int left);
    }

    @RedisScript
    interface Unsaid {
        @OnStatus(code = -1, raise = SoldOutException.class)
        Ticket run(@Arg int left);
    }

    @Test
    void bareTakesADeclaredCodeFromTheFirstElement() {
        String lua = "if ARGV.left == '0' then return {-1, -1} end return {tonumber(ARGV.left), 7}";
        Bare bare = create(Bare.class, lua);

        assertThat(bare.run(3)).isEqualTo(new Ticket(3, 7));
        assertThatThrownBy(() -> bare.run(0)).isInstanceOf(SoldOutException.class);
        assertRefusal(Unsaid.class, lua).endsWith("write @Script(reply = Reply.BARE).");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{0, -1}", "{id = -1, stamp = 0}"})
    void codeThatCanNeverMatchIsAFinding(String reply) {
        RedisScriptFactory strict =
                scripts.open(scripts.builder("return " + reply).warningsAsErrors(true));

        assertThatThrownBy(() -> strict.create(Bare.class))
                .hasMessageContaining("SoldOutException is never raised for this");
    }

    @RedisScript
    interface Greeting {
        boolean run(@Arg String name);
    }

    @Test
    void literalMustBeUtf8ButCommentsAndEscapesAreFree(@TempDir Path folder) throws IOException {
        RedisScriptFactoryBuilder builder =
                scripts.builder().location(folder.toUri().toString());

        Files.writeString(folder.resolve("run.lua"), "return ARGV.name == 'Zoë'", ISO_8859_1);
        assertThatThrownBy(() -> scripts.open(builder).create(Greeting.class))
                .hasMessageContaining("Save the file as UTF-8");

        Files.writeString(
                folder.resolve("run.lua"),
                "-- Zoë\nreturn ARGV.name ~= '\\235' and ARGV.name == 'Zo\\195\\171'",
                ISO_8859_1);
        assertThat(scripts.open(builder).create(Greeting.class).run("Zoë")).isTrue();
    }

    @Test
    void includeWithTwoDashesIsNamed() {
        assertRefusal(Greeting.class, "-- @include \"lib\"\nreturn known(ARGV.name)")
                .contains("An include starts with three dashes");
    }

    @RedisScript
    interface Texts {
        long run(@Arg String... values);
    }

    @RedisScript
    interface Longs {
        long run(@Arg long... values);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "return tonumber(ARGV[1])",
                "local sum = 0 for i = 1, #ARGV, 2 do sum = sum + ARGV[i] end return sum",
                "local sum = 0 for i = 1, #ARGV / 2 do sum = sum + ARGV[2 * i - 1] end return sum",
                "local sum = 0 for i, value in ipairs(ARGV) do if i % 2 == 1 then sum = sum + value end end return sum",
                "local sum = 0 for i = 1, 1 do sum = sum + ARGV[i] end return sum",
                "return tonumber(table.remove(ARGV, 1))",
                "table.remove(ARGV) local sum = 0 for i = 1, #ARGV do sum = sum + ARGV[i] end return sum"
            })
    void longIdBesideANumberIsSent(String lua) {
        assertThat(create(Texts.class, lua).run("5", LONG_ID)).isEqualTo(5);
        assertThat(create(Longs.class, lua).run(5, Long.parseLong(LONG_ID))).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"i = 1, #ARGV do sum = sum + ARGV[i]", "_, value in ipairs(ARGV.values) do sum = sum + value"})
    void longIdThatProvablyBecomesANumberIsRefused(String loop) {
        Texts texts = create(Texts.class, "local sum = 0 for " + loop + " end return sum");

        assertThatThrownBy(() -> texts.run("5", LONG_ID)).isInstanceOf(InvalidScriptArgumentException.class);
    }

    @RedisScript(unchecked = "unused")
    interface AsNumber {
        Number run();
    }

    @Test
    void numberTakesAnyNumber() {
        assertThat(Stream.of("7", "0.5", "'7'", "'9.99'")
                        .map(reply -> create(AsNumber.class, "return " + reply).run()))
                .containsExactly(7L, 0.5, 7L, new BigDecimal("9.99"));
    }

    @RedisScript(unchecked = "unused")
    interface AsList {
        List<Object> run(@Key String key);
    }

    @RedisScript(unchecked = "unused")
    interface AsVoid {
        void run(@Key String key);
    }

    @RedisScript(unchecked = "unused")
    interface AsLong {
        Long run(@Key String key);
    }

    @Test
    void refusalEndsWithTheDeclarationToWrite() {
        assertRefusal(AsList.class, "return 0")
                .contains("RedisTemplate puts a single value in a List")
                .endsWith("declare long.");
        assertRefusal(AsList.class, "return redis.call('GET', KEYS.key)").endsWith("declare Optional<String>.");
        assertRefusal(AsVoid.class, "return redis.call('DEL', KEYS.key)").endsWith("declare long.");
        assertRefusal(AsVoid.class, "return redis.call('SMEMBERS', KEYS.key)").endsWith("declare List<String>.");
        assertRefusal(AsLong.class, "if redis.call('EXISTS', KEYS.key) == 1 then return nil end return 1")
                .endsWith("declare Optional<Long>.");
        assertRefusal(AsLong.class, "return {1, 2}").endsWith("declare List<Long>.");
        assertRefusal(AsLong.class, "return redis.call('SET', KEYS.key, 1)").endsWith("declare String.");
        assertThatCode(() -> create(AsVoid.class, "return redis.call('SET', KEYS.key, 1)")
                        .run(key))
                .doesNotThrowAnyException();
    }

    @Test
    void valueOfATemplatesSerializerNamesSerialized() {
        AsLong read = create(AsLong.class, "return redis.call('GET', KEYS.key)");

        for (byte[] stored : List.of(
                RedisSerializer.json().serialize("9"), RedisSerializer.java().serialize(9L))) {
            RedisServer.shared().run(jedis -> jedis.set(key.getBytes(UTF_8), stored));
            assertThatThrownBy(() -> read.run(key))
                    .isInstanceOf(UnexpectedReplyException.class)
                    .hasMessageContaining("@Serialized(\"...\") Long");
        }
    }

    record Times(
            @Unit(ChronoUnit.MILLIS) Date date,
            @Unit(ChronoUnit.SECONDS) ZonedDateTime zoned,
            @Unit(ChronoUnit.MICROS) OffsetDateTime offset) {}

    @RedisScript
    interface Timed {
        @Script(source = "return table.concat(ARGV, ' ')")
        String sent(
                @Arg(unit = ChronoUnit.MILLIS) Date date,
                @Arg(unit = ChronoUnit.SECONDS) ZonedDateTime zoned,
                @Arg(unit = ChronoUnit.MICROS) OffsetDateTime offset);

        @Script(source = "return {ARGV.times.date + 0, ARGV.times.zoned + 0, ARGV.times.offset + 0}")
        Times echo(@Arg Times times);
    }

    @RedisScript
    interface Zoneless {
        long run(@Arg(unit = ChronoUnit.MILLIS) LocalDateTime time);
    }

    @Test
    void everyPointInTimeTakesAUnit() {
        ZonedDateTime tokyo = ZonedDateTime.parse("2030-01-01T09:00:01+09:00[Asia/Tokyo]");
        Times times = new Times(Date.from(tokyo.toInstant()), tokyo, tokyo.toOffsetDateTime());
        ZonedDateTime utc = tokyo.withZoneSameInstant(ZoneOffset.UTC);
        Timed timed = scripts.create(Timed.class);

        assertThat(timed.sent(times.date(), tokyo, times.offset()))
                .isEqualTo("1893456001000 1893456001 1893456001000000");
        assertThat(timed.echo(times)).isEqualTo(new Times(times.date(), utc, utc.toOffsetDateTime()));
        assertRefusal(Zoneless.class, "return #ARGV.time").contains("has no zone");
    }

    @RedisScript
    @Key(name = "stock", value = "{<sku>}:stock")
    @Key(name = "sold", value = "{<sku>}:sold")
    interface Shared {
        String run(String sku);
    }

    @Test
    void scriptThatReadsSharedKeysByPositionIsToldItsOneLine() {
        String lua = "return KEYS[1] .. ' ' .. KEYS[2]";
        String line = "local KEYS = {KEYS.stock, KEYS.sold}";

        assertRefusal(Shared.class, lua).endsWith(line);
        assertThat(create(Shared.class, line + "\n" + lua).run("tea")).isEqualTo("{tea}:stock {tea}:sold");
    }

    @RedisScript(unchecked = "unused")
    interface OwnKeys {
        @Key(name = "stock", value = "sale:{<sku>}:stock")
        long buy(String sku);

        long restock(@Key(name = "stock", value = "sale:{<sku>}:stock") String sku, @Key("by:{<user>}") String user);

        @KeyOf("stock")
        String stockKey(String sku);

        @KeyOf("user")
        String userKey(String user);
    }

    @RedisScript(unchecked = "unused")
    interface Disagreeing extends OwnKeys {
        @Key(name = "stock", value = "shelf:<sku>")
        long shelve(String sku);
    }

    @Test
    void keyOfFindsAKeyOnWhichTheMethodsAgree() {
        OwnKeys keys = create(OwnKeys.class, "return 1");

        assertThat(List.of(keys.stockKey("tea"), keys.userKey("ann"))).containsExactly("sale:{tea}:stock", "by:{ann}");
        assertRefusal(Disagreeing.class, "return 1")
                .contains("different templates: sale:{<sku>}:stock and shelf:<sku>");
    }
}
