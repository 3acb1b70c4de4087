package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Fields;
import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.RequestIdReusedException;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.Unit;
import io.github.redisscripts.scripts.Lua;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.springframework.core.convert.converter.Converter;

/** Records and spreads, read by name. What is asserted to arrive must never change. */
class NamedTablesTest extends ContractTest {

    private static final String SENT = "return table.concat(KEYS, ' ') .. '|' .. table.concat(ARGV, ' ')";

    record Line(String sku, int quantity) {}

    record Cart(
            String user,
            List<Line> lines,
            @Unit(ChronoUnit.SECONDS) Duration hold) {}

    record Note(Line line, @Nullable String text) {}

    record Wish(List<Line> lines, @Nullable String note) {}

    @Fields
    record Profile(
            String name,
            Optional<Integer> age,
            Instant seen,
            @Json List<String> tags) {}

    private static final List<Line> LINES = List.of(new Line("tea", 2), new Line("jam", 1));

    @RedisScript(unchecked = "unused")
    interface Tables {
        @Lua("return ARGV.note.line.sku .. ARGV.note.line.quantity .. (ARGV.note.text or '-') .. ARGV.first .. #ARGV")
        String nested(@Arg String first, @Arg Note note);

        @Lua(SENT)
        String recordByPosition(@Arg Line line, @Arg int after);

        @Lua(SENT)
        String spreadByPosition(@Key("stock:<lines.sku>") @Arg List<Line> lines);

        @Lua("local n = #KEYS.lines + #ARGV.lines " + SENT)
        String spreadByName(@Key("stock:<lines.sku>") @Arg List<Line> lines);

        @Lua("""
                local all = {}
                for i, line in ipairs(ARGV.cart.lines) do
                  all[i] = KEYS.stocks[i] .. '+' .. KEYS.holds[i] .. '=' .. line.sku .. line.quantity
                end
                all[#all + 1] = KEYS.order .. ' ' .. ARGV.cart.user .. ' ' .. ARGV.cart.hold
                all[#all + 1] = table.concat(ARGV.tags, ',') .. ' ' .. #KEYS .. ' ' .. #ARGV
                return all""")
        @Key(name = "stocks", value = "stock:<cart.lines.sku>")
        @Key(name = "order", value = "order:<cart.user>")
        @Key(name = "holds", value = "hold:<cart.lines.sku>")
        ScriptCall<List<String>> several(@Arg Cart cart, @Arg String... tags);

        @Lua("return #ARGV.ids .. ' ' .. tostring(ARGV.a) .. ' ' .. tostring(ARGV.b)")
        String optionalsLast(@Arg List<Long> ids, @Arg Optional<String> a, @Arg @Nullable String b);

        @Lua("return (ARGV.line and ARGV.line.sku or 'none') .. ARGV.after")
        String optionalRecord(@Arg Optional<Line> line, @Arg String after);

        @Lua("return (ARGV.line and ARGV.line.sku or 'none') .. #ARGV")
        String lastOptionalRecord(@Arg @Nullable Line line);

        @Lua("return ARGV.wish and #ARGV.wish.lines .. tostring(ARGV.wish.note) or 'none'")
        String optionalWithSpread(@Arg @Nullable Wish wish);

        @Lua("return #ARGV.wish.lines .. (ARGV.wish.note or '-')")
        String lastComponentAfterSpread(@Arg Wish wish);

        @Lua("return #KEYS.a .. #KEYS.b .. #ARGV .. (ARGV.last or '-')")
        String onlyKeysHaveSizes(@Key List<String> a, @Key List<String> b, @Arg Optional<String> last);

        @Lua("return redis.call('INCR', KEYS.count) .. ' ' .. #KEYS .. #ARGV .. #KEYS.a .. #ARGV.a .. #ARGV.b")
        String once(
                @RequestId(value = "once", key = "count") String id,
                @Key @Arg List<String> a,
                @Arg List<String> b,
                @Key String count);

        @Lua("return ARGV.values")
        List<String> absentElements(@Arg @Nullable List<@Nullable String> values);

        @Lua("return ARGV.jobs")
        List<String> jsonElements(@Arg List<@Json Line> jobs);

        @Lua("return ARGV.jobs")
        List<String> jsonValues(@Arg Map<String, @Json Line> jobs);

        @Lua("return ARGV.lines")
        String jsonArray(@Arg @Json Line[] lines);

        @Lua("redis.call('HSET', KEYS.key, unpack(ARGV.profile))")
        void save(@Key String key, @Arg Profile profile);

        @Lua("for i, key in ipairs(KEYS.profiles) do redis.call('HSET', key, unpack(ARGV.profiles[i])) end")
        void saveAll(@Key("profile:<profiles.name>") @Arg List<Profile> profiles);

        @Lua("return ARGV.line")
        List<String> fieldsOnParameter(@Arg @Fields Line line);

        @Lua("local ARGV_ = 'own' return ARGV_ .. ARGV['end\\'s 名'][1]")
        String oddNames(@Arg("end's 名") List<String> values);

        @Lua("local sum = 0 for _, id in ipairs(ARGV.ids) do sum = sum + id end return sum + #ARGV.others")
        long sum(@Arg List<Long> ids, @Arg List<Long> others);

        @Lua("local n = #ARGV.lines\nreturn redis.call('LLEN', KEYS.key) + n")
        long failOnSecondLine(@Key String key, @Arg List<Line> lines);
    }

    @Test
    void recordGivesAnEntryForEachComponent() {
        Tables tables = fixture.start(Tables.class);

        assertThat(tables.recordByPosition(LINES.get(0), 9)).isEqualTo("|tea 2 9");
        assertThat(tables.nested("x", new Note(LINES.get(0), "hot"))).isEqualTo("tea2hotx4");
        assertThat(tables.nested("x", new Note(LINES.get(0), null))).isEqualTo("tea2-x3");
        assertThat(tables.optionalRecord(Optional.of(LINES.get(0)), "!")).isEqualTo("tea!");
        assertThat(tables.optionalRecord(Optional.empty(), "!")).isEqualTo("none!");
        assertThat(tables.lastOptionalRecord(LINES.get(1))).isEqualTo("jam2");
        assertThat(tables.lastOptionalRecord(null)).isEqualTo("none0");

        assertRefused(() -> tables.nested("x", null), "parameter 'note' is null");
        assertRefused(() -> tables.nested("x", new Note(null, "")), "component 'line' of parameter 'note' is null");
        assertRefused(
                () -> tables.several(new Cart("ann", LINES, Duration.ofMillis(1))),
                "component 'hold' of parameter 'cart' is not a whole number of SECONDS");
    }

    @Test
    void spreadsAreLuaArrays() {
        Tables tables = fixture.start(Tables.class);

        assertThat(tables.spreadByName(LINES))
                .isEqualTo(tables.spreadByPosition(LINES))
                .isEqualTo("stock:tea stock:jam|tea 2 jam 1");
        ScriptCall<List<String>> full = tables.several(new Cart("ann", LINES, Duration.ofMinutes(1)), "a", "");
        ScriptCall<List<String>> empty = tables.several(new Cart("bob", List.of(), Duration.ZERO));
        List<List<String>> expected = List.of(
                List.of("stock:tea+hold:tea=tea2", "stock:jam+hold:jam=jam1", "order:ann ann 60", "a, 5 8"),
                List.of("order:bob bob 0", " 1 2"));
        assertThat(List.of(full.execute(), empty.execute())).isEqualTo(expected);
        RedisScripts batches = fixture.factory();
        assertThat(batches.pipeline(List.of(full, empty)))
                .extracting(Outcome::get)
                .isEqualTo(expected);
        assertThat(batches.transaction(List.of(full, empty)))
                .extracting(Outcome::get)
                .isEqualTo(expected);
        assertThat(tables.oddNames(List.of("]] error()"))).isEqualTo("own]] error()");

        long big = (1L << 53) + 1;
        assertThat(tables.sum(List.of(1L, 2L), List.of(big))).isEqualTo(4);
        assertRefused(() -> tables.sum(List.of(big), List.of()), "an element of parameter 'ids'", "2^53");
        assertRefused(
                () -> tables.failOnSecondLine("key", List.of(new Line(null, 1))),
                "component 'sku' of an element of parameter 'lines' is null");
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThat(tables.once("id", List.of("x"), List.of("y", "z"), "count"))
                    .isEqualTo("1 23112");
        }
        assertThatThrownBy(() -> tables.once("id", List.of("x"), List.of("yz"), "count"))
                .isInstanceOf(RequestIdReusedException.class);
        redis.run(jedis -> jedis.set("key", "text"));
        assertThatThrownBy(() -> tables.failOnSecondLine("key", LINES))
                .hasMessageContaining("failOnSecondLine.lua:2: return redis.call");
    }

    @Test
    void absentValuesAreNilAtTheEndAndEmptyElsewhere() {
        Tables tables = fixture.start(Tables.class);

        for (List<Long> ids : List.of(List.<Long>of(), List.of(7L, 8L))) {
            assertThat(tables.optionalsLast(ids, Optional.empty(), null)).isEqualTo(ids.size() + " nil nil");
            assertThat(tables.optionalsLast(ids, Optional.of(""), null)).isEqualTo(ids.size() + "  nil");
            assertThat(tables.optionalsLast(ids, Optional.empty(), "b")).isEqualTo(ids.size() + "  b");
        }
        assertThat(tables.absentElements(Arrays.asList(null, "a", null))).containsExactly("", "a", "");
        assertThat(tables.absentElements(null)).isEmpty();
        assertThat(tables.optionalWithSpread(null)).isEqualTo("none");
        assertThat(tables.optionalWithSpread(new Wish(LINES, null))).isEqualTo("2");
        assertThat(tables.lastComponentAfterSpread(new Wish(LINES, null))).isEqualTo("2-");
        assertThat(tables.lastComponentAfterSpread(new Wish(List.of(), "x"))).isEqualTo("0x");
        assertThat(tables.onlyKeysHaveSizes(List.of(), List.of("k"), Optional.empty()))
                .isEqualTo("010-");
    }

    @Test
    void jsonOnATypeAndFields() {
        Tables tables = fixture.start(Tables.class);
        String tea = "{\"sku\":\"tea\",\"quantity\":2}";
        Profile ann = new Profile("ann", Optional.of(30), Instant.EPOCH, List.of("a"));
        Profile bob = new Profile("bob", Optional.empty(), Instant.EPOCH, List.of());

        assertThat(tables.jsonElements(LINES)).hasSize(2).startsWith(tea);
        assertThat(tables.jsonValues(Map.of("j1", LINES.get(0)))).containsExactly("j1", tea);
        assertThat(tables.jsonArray(new Line[] {LINES.get(0)})).isEqualTo("[" + tea + "]");
        assertThat(tables.fieldsOnParameter(LINES.get(0))).containsExactly("sku", "tea", "quantity", "2");

        tables.save("one", ann);
        tables.saveAll(List.of(bob, ann));
        assertThat(hash("one"))
                .isEqualTo(hash("profile:ann"))
                .isEqualTo(Map.of("name", "ann", "age", "30", "seen", "1970-01-01T00:00:00Z", "tags", "[\"a\"]"));
        assertThat(hash("profile:bob")).containsOnlyKeys("name", "seen", "tags");
    }

    @RedisScript
    interface WithConverter {
        @Lua("return ARGV.line")
        String whole(@Arg Line line);

        @Lua("return ARGV.lines[1]")
        String wholeElements(@Arg List<Line> lines);

        @Lua("""
                local function describe(line) return line.sku .. line.quantity end
                for _, line in ipairs(ARGV.lines) do return describe(line) end
                return ''""")
        String byComponent(@Arg List<Line> lines);
    }

    static class LineToText implements Converter<Line, String> {
        @Override
        public String convert(Line line) {
            return "#" + line.sku();
        }
    }

    @Test
    void converterServesARecordUnlessTheScriptReadsItsComponents() {
        WithConverter scripts = fixture.with(builder -> builder.converter(Line.class, String.class, new LineToText()))
                .start(WithConverter.class);

        assertThat(scripts.whole(LINES.get(0))).isEqualTo("#tea");
        assertThat(scripts.wholeElements(LINES)).isEqualTo("#tea");
        assertThat(scripts.byComponent(LINES)).isEqualTo("tea2");
    }

    private Map<String, String> hash(String key) {
        return redis.ask(jedis -> jedis.hgetAll(key));
    }

    private static void assertRefused(ThrowingCallable call, String... fragments) {
        assertThatThrownBy(call)
                .isInstanceOf(InvalidScriptArgumentException.class)
                .hasMessageContainingAll(fragments);
    }
}
