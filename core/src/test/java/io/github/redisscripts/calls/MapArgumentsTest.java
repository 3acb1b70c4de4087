package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Fields;
import io.github.redisscripts.InvalidScriptException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.servers.RedisServer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MapArgumentsTest {

    @AutoClose
    private final Scripts scripts = new Scripts(RedisServer.shared());

    private final Map<String, Long> limits = new TreeMap<>(Map.of("gold", 30L, "tin", 3L));

    @RedisScript(unchecked = "unused")
    interface Limits {
        Object run(@Arg String tier, @Arg Map<String, Long> limits, @Arg List<String> tiers);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            return ARGV.limits[ARGV.tier] or 0                                                          | 30
            return ARGV.limits.tin or 0                                                                 | 3
            return ARGV.limits.lead or 0                                                                | 0
            local n = 0 for tier, limit in pairs(ARGV.limits) do n = n + #tier * limit end return n     | 129
            local n = 0 for _, tier in ipairs(ARGV.tiers) do n = n + ARGV.limits[tier] end return n     | 3
            local function of(all, tier) return all[tier] end return of(ARGV.limits, ARGV.tiers[1]) or 0 | 3
            if ARGV.limits.tin then return #cjson.encode(ARGV.limits) end return 0                      | 23
            if ARGV.limits.tin then return ARGV.limits.gold .. ARGV[1] .. #ARGV.tiers end return 0      | 30gold1
            return #ARGV.limits                                                                         | 4
            return table.concat({unpack(ARGV.limits)}, ' ')                                             | gold 30 tin 3
            return ARGV.limits[2] or 0                                                                  | 30
            local s = '' for i = 1, 4, 2 do s = s .. ARGV.limits[i] end return s                        | goldtin
            return next(ARGV.limits) == nil and 0 or #ARGV.limits                                       | 4
            return ARGV.limits                                                                          | [gold, 30, tin, 3]
            """)
    void takesTheFormInWhichTheScriptReadsIt(String lua, String result) {
        Limits method = scripts.create(Limits.class, "local _ = ARGV.limits and ARGV.tiers " + lua);

        assertThat(method.run("gold", limits, List.of("tin"))).hasToString(result);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            return #ARGV.limits + (ARGV.limits.tin or 0)                      | reads it by key, and
            local all = {ARGV.limits} return all[1][ARGV.tier] or 0           | a string finds nothing
            return cjson.encode(ARGV.limits)                                  | declare it @Arg @Json
            return ARGV.limits[tonumber(ARGV.tier)] or 0                      | could mean either form
            return ARGV.limits.tin or ARGV.limits[tonumber(ARGV.tier)] or 0   | a number finds nothing
            """)
    void startupAsksWhereThatIsUnclear(String lua, String message) {
        assertThatThrownBy(() -> scripts.create(Limits.class, lua))
                .isInstanceOf(InvalidScriptException.class)
                .hasMessageContaining(message);
    }

    @Fields
    record Profile(String name, Optional<String> city) {}

    record Order(String id, Map<String, Integer> counts) {}

    @RedisScript
    interface Others {
        @Script(
                source =
                        "local all = {} for _, order in ipairs(ARGV.orders) do all[#all + 1] = order.id .. (order.counts.tea or 0) end return all")
        List<String> nested(@Arg List<Order> orders);

        @Script(source = "return ARGV.profile.name .. (ARGV.profile.city or '?')")
        String fields(@Arg Profile profile);

        @Script(source = "local sum = 0 for _, n in pairs(ARGV.all) do sum = sum + n end return sum")
        long sum(@Arg Map<Integer, Integer> all);
    }

    @Test
    void worksWithinRecordsAndForFields() {
        Others others = scripts.create(Others.class);

        assertThat(others.nested(List.of(new Order("a", Map.of("tea", 2, "jam", 1)), new Order("b", Map.of()))))
                .containsExactly("a2", "b0");
        assertThat(others.fields(new Profile("ann", Optional.empty()))).isEqualTo("ann?");
        assertThat(others.sum(IntStream.range(0, 50_000).boxed().collect(Collectors.toMap(i -> i, i -> 2))))
                .isEqualTo(100_000);
    }
}
