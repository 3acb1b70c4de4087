package io.github.redisscripts.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.Serialized;
import io.github.redisscripts.test.ScriptChecks;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** {@code ScriptChecks} cannot see whether a record has a converter, so it goes by what the script reads. */
class ChecksWithoutBeansTest {

    record Line(String sku, int quantity) {}

    @RedisScript
    @Key(name = "stocks", value = "{<@tenant>}:<lines.sku>")
    interface Right {
        @Script(source = "return ARGV.line.sku .. ARGV.line.quantity")
        String byName(@Arg Line line);

        @Script(source = "return ARGV[1] .. ARGV[2] .. ARGV[3]")
        String byPosition(@Arg Line line, @Arg String after);

        @Script(source = "return redis.call('HSET', KEYS.key, unpack(ARGV))")
        long unpacked(@Key String key, @Arg Line line);

        @Script(source = "return ARGV[1] .. ARGV[2]")
        String convertedByPosition(@Arg Line line, @Arg String after);

        @Script(source = "return redis.call('SET', KEYS.key, ARGV.line)")
        String converted(@Key @Serialized("any") String key, @Arg Line line);

        @Script(source = """
                for i, line in ipairs(ARGV.lines) do redis.call('HINCRBY', KEYS.stocks[i], line.sku, line.quantity) end
                """)
        void spreads(@Arg List<Line> lines);

        @Script(source = "return math.min(#ARGV.ids, tonumber(ARGV.limit or 10))")
        long optionalAfterSpread(@Arg List<String> ids, @Arg Optional<Integer> limit);

        @Script(source = "if ARGV.line then return ARGV.line.sku end return ''")
        String optionalRecord(@Arg Optional<Line> line);
    }

    @RedisScript
    interface Misspelt {
        @Script(source = "return ARGV.line.sku .. ARGV.line.quantiy")
        String component(@Arg Line line);

        @Script(source = "return ARGV.line.skuu")
        String onlyComponent(@Arg Line line);
    }

    @Test
    void acceptsEachWayToReadARecord() {
        assertThat(ScriptChecks.verify(Right.class, Map.of("redis-scripts.target", "cluster")))
                .isEmpty();
    }

    @Test
    void findsAMisspeltComponent() {
        assertThatThrownBy(() -> ScriptChecks.verify(Misspelt.class))
                .hasMessageContainingAll("[unknown-name]", "quantiy", "Did you mean sku?");
    }
}
