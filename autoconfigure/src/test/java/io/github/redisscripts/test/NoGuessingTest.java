package io.github.redisscripts.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.Unit;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.RedisServer;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where a script or a declaration has no single reading, startup stops, and so does the build. */
class NoGuessingTest {

    private static final String KEY = "return KEYS[1]";
    private static final String LIMIT = "return redis.call('INCRBY', KEYS.key, ARGV.limit or 10)";

    enum Tier {
        PRO,
        PRO_PLUS
    }

    record Shoe(int size) {}

    record Cart(List<Shoe> shoes) {}

    @Key(name = "log", value = "audit:log")
    interface Audit {
        @Script(source = "return 1")
        long version();
    }

    @Key(name = "log", value = "access:log")
    interface Access {
        @Script(source = "return 2")
        long version();
    }

    @RedisScript
    interface Wrong extends Audit, Access {
        @Script(source = "if ARGV.tier == 'PRO' then return 0 end return redis.call('INCR', KEYS[1])")
        long onlyInKey(@Key("quota:<tier>") Tier tier);

        @Script(source = "if ARGV.dryRun == '1' then return 0 end return redis.call('DEL', KEYS.key)")
        long renamed(@Key String key, @Arg boolean preview);

        @Script(source = LIMIT)
        long declares(@Key String key, @Arg int limit);

        @Script(source = LIMIT)
        long renamedInOneOfTwo(@Key String key, @Arg int most);

        @Script(source = LIMIT)
        long notSent(@Key("a:<key>:<limit>") String key, int limit);

        @Script(source = "return ARGV.limit or 10")
        long otherFile();

        @Script(source = "table.remove(ARGV, 1) return ARGV.user")
        String shifted(@Arg String user, @Arg String next);

        @Script(source = "return 'a\\x00b'")
        String escape();

        @Script(source = "return KEYS.log")
        String twoTemplates();

        @Script(source = KEY)
        String twoProperties(@Key("size:<cart.shoes.size>") Cart cart);

        @Script(source = KEY)
        String constant(@Key("quota_<tier>_<user>") Tier tier, String user);

        @Script(source = KEY)
        String decimal(@Key("<price>.<rest>") BigDecimal price, String rest);

        @Script(source = KEY)
        String floating(@Key("<rate>.<rest>") double rate, String rest);

        @Script(source = KEY)
        String digit(@Key("<id>0<rest>") long id, String rest);

        @Script(source = KEY)
        String time(@Key("<at>:<rest>") LocalTime at, String rest);

        @Script(source = KEY)
        String offset(@Key("<at>:<rest>") OffsetDateTime at, String rest);

        @Script(source = KEY)
        String period(@Key("<age>-<rest>") Period age, String rest);

        @Script(source = "return redis.call('INCR', 'order:' .. ARGV.id)")
        long joined(@Arg String id);

        @Script(source = "return redis.call('INCR', ('order:%s'):format(ARGV.id))")
        long formatted(@Arg String id);

        @Script(source = "return redis.call('INCR', table.concat({'order', ARGV.id}, ':'))")
        long concatenated(@Arg String id);

        @Script(source = "local function key(id) return 'order:' .. id end return redis.call('INCR', key(ARGV.id))")
        long fromFunction(@Arg String id);

        @Script(
                source =
                        "local function add(key) return redis.call('INCR', key) end return add(KEYS[1]) + add('order:' .. ARGV.id)")
        long toFunction(@Key String key, @Arg String id);

        @Script(
                source =
                        "local key = KEYS[1] if ARGV.id ~= '' then key = 'order:' .. ARGV.id end return redis.call('INCR', key)")
        long reassigned(@Key String key, @Arg String id);

        @Script(source = "for _, id in ipairs(ARGV.ids) do redis.call('DEL', id) end")
        void inLoop(@Arg List<String> ids);

        @Script(source = "return redis.call('DEL', unpack(ARGV.ids))")
        long unpacked(@Arg List<String> ids);
    }

    private static List<String> problems;

    @BeforeAll
    static void start() {
        try (App app = new App().on(RedisServer.shared()).with("redis-scripts.key-prefix=shop:")) {
            problems = List.of(app.report(Wrong.class).split("\n\n"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            unknown-name   | .onlyInKey         | To send the parameter 'tier' under that name, give it a plain @Arg.
            unknown-name   | .renamed           | The script never reads 'preview'. If that is its new name, rename it here too.
            unknown-name   | .renamedInOneOfTwo | The script never reads 'most'.
            unknown-name   | .notSent           | To send the parameter 'limit'
            unknown-name   | .otherFile         | no other method that runs this file does, so it is always nil. Declare it
            unknown-name   | .shifted           | moves the entries of ARGV, so it may read another value. Copy it to a local first
            syntax         | .escape            | Write the byte in decimal
            declaration    | .twoTemplates      | Audit and Access give it different templates. Declare the one that you mean on Wrong.
            declaration    | ``                 | Access and Audit declare version in different ways. Declare it in Wrong too
            declaration    | .twoProperties     | and its elements have a property 'size'. Add a method
            declaration    | .constant          | may be part of a Tier after <tier>, so different values could give the same key
            declaration    | .decimal           | Use another separator, or allow it with unchecked = "ambiguous-key".
            declaration    | .floating          | ambiguous-key
            declaration    | .digit             | ambiguous-key
            declaration    | .time              | ambiguous-key
            declaration    | .offset            | ambiguous-key
            declaration    | .period            | ambiguous-key
            undeclared-key | .joined            | does not get redis-scripts.key-prefix. Declare it with @Key.
            undeclared-key | .formatted         | key-prefix
            undeclared-key | .concatenated      | key-prefix
            undeclared-key | .fromFunction      | key-prefix
            undeclared-key | .toFunction        | key-prefix
            undeclared-key | .reassigned        | key-prefix
            undeclared-key | .inLoop            | key-prefix
            undeclared-key | .unpacked          | key-prefix
            """)
    void startupNamesTheCauseAndTheRemedy(String rule, String method, String message) {
        assertThat(problems)
                .filteredOn(problem -> problem.contains("error [" + rule + "] Wrong" + method + "\n"))
                .singleElement()
                .asString()
                .contains(message);
    }

    @Test
    void aClassWithoutParameterNamesIsBlamed(@TempDir Path folder) throws Exception {
        Path source = Files.writeString(folder.resolve("Nameless.java"), """
                import io.github.redisscripts.*;
                @RedisScript public interface Nameless {
                    @Script(source = "return ARGV.n or 1") String get(@Arg int n);
                    @Script(source = "return ARGV.n or 1") String named(@Arg("n") int n);
                }""");
        String library = Path.of(Arg.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toString();
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-nowarn", "-cp", library, source.toString()))
                .isZero();

        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            assertThatThrownBy(() -> ScriptChecks.verify(loader.loadClass("Nameless"), Map.of()))
                    .hasMessageContainingAll("Found 1 error", "error [unknown-name] Nameless.get", "-parameters");
        }
    }

    @RedisScript
    @Key(name = "log", value = "own:log")
    interface Right extends Audit, Access {
        @Override
        @Script(source = "return 3")
        long version();

        @Script(source = "return KEYS.log")
        String log();

        @Script("add")
        long add(@Key String key);

        @Script(source = "--- @include 'add'")
        long addThroughInclude(@Key String key);

        @Script(source = """
                local function key(base) return string.format('%s:a', base) end
                local other = ':b'
                other = KEYS[1] .. other
                return redis.call('INCR', other) + redis.call('INCR', key(KEYS[1]))""")
        long derived(@Key String key);

        @Script(source = KEY)
        String separated(
                @Key("<tier>:<price>.json:<day>-<at>:<time>/<ttl>-<rest>") Tier tier,
                BigDecimal price,
                LocalDate day,
                Instant at,
                LocalTime time,
                @Unit(ChronoUnit.SECONDS) Duration ttl,
                String rest);

        @Script(source = KEY, unchecked = "ambiguous-key")
        String allowed(@Key("quota_<tier>_<user>") Tier tier, String user);

        @Script(source = KEY)
        String zone(@Key("<zone>-<rest>") ZoneId zone, String rest);
    }

    @RedisScript
    interface Limited {
        @Script("add")
        long add(@Key String key, @Arg int limit);
    }

    @Test
    void whatHasOneReadingWorks() {
        String key = "no-guessing:" + System.nanoTime();
        try (App app = new App()
                .on(RedisServer.shared())
                .with("redis-scripts.key-prefix=shop:")
                .file("add.lua", LIMIT)) {
            Right right = app.start(Right.class, Limited.class);

            assertThat(Stream.of(right.add(key), app.get(Limited.class).add(key, 1), right.addThroughInclude(key)))
                    .containsExactly(10L, 11L, 21L);
            assertThat(right.version()).isEqualTo(3);
            assertThat(right.log()).isEqualTo("shop:own:log");
            assertThat(right.derived(key)).isEqualTo(2);
            assertThat(right.separated(
                            Tier.PRO_PLUS,
                            new BigDecimal("1.50"),
                            LocalDate.EPOCH,
                            Instant.EPOCH,
                            LocalTime.NOON,
                            Duration.ofSeconds(-5),
                            "x"))
                    .isEqualTo("shop:PRO_PLUS:1.50.json:1970-01-01-1970-01-01T00:00:00Z:12:00/-5-x");
            assertThat(right.allowed(Tier.PRO, "PLUS_ann")).isEqualTo("shop:quota_PRO_PLUS_ann");
            assertThat(right.zone(ZoneId.of("Etc/GMT"), "1-x")).isEqualTo("shop:Etc/GMT-1-x");
            assertThatThrownBy(() -> right.zone(ZoneId.of("Etc/GMT-1"), "x"))
                    .isInstanceOf(InvalidScriptArgumentException.class)
                    .hasMessageContaining("ambiguous-key");
        }
    }
}
