package io.github.redisscripts.internal.editor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.internal.check.DeploymentKind;
import io.github.redisscripts.internal.codec.JsonOnlyConversions;
import io.github.redisscripts.internal.definition.DefinitionReader;
import io.github.redisscripts.internal.definition.ProblemReport;
import io.github.redisscripts.servers.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.io.DefaultResourceLoader;
import redis.clients.jedis.exceptions.JedisDataException;

class ExportedScriptsTest {

    @TempDir
    private Path folder;

    @RedisScript
    interface Any {
        Object run();
    }

    @RedisScript
    interface Spreads {
        Object run(
                @Key("a:<a>") List<String> a,
                @Key("b:<b>") List<String> b,
                @Arg List<String> x,
                @Arg Optional<String> y);

        @Script(source = "return #ARGV")
        Object run(@Arg(unit = ChronoUnit.SECONDS) Duration ttl, @Arg String... rest);
    }

    private void export(Class<?> type, String lua) throws IOException {
        Files.writeString(folder.resolve("run.lua"), lua);
        var reader = new DefinitionReader(
                new DefaultResourceLoader(),
                folder.toUri().toString(),
                new StandardEnvironment(),
                new JsonOnlyConversions(),
                false);
        ExportedScripts.write(
                reader.read(type, annotation -> DeploymentKind.STANDALONE, new ProblemReport()), "shop:", folder);
    }

    private Object eval(String file, List<String> keys, String... arguments) throws IOException {
        String lua = Files.readString(folder.resolve(file));
        return RedisServer.shared().ask(jedis -> jedis.eval(lua, keys, List.of(arguments)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            return 7                                       | 7
            return nil                                     | null
            return 9.99                                    | 9.99
            return 0.1 + 0.2                               | 0.30000000000000004
            return {1, nil, 'x'}                           | [1, null, x]
            return {ok = 'FINE'}                           | FINE
            return {id = 202612310000001, tags = {'a'}}    | {"id":202612310000001,"tags":["a"]}
            return {1, {b = false, a = 0.5}}               | [1, {"a":0.5,"b":false}]
            return {[1000000000] = 1}                      | {"1000000000":1}
            return 'n' .. 202612310000001                  | n202612310000001
            """)
    void answersWithOrdinaryReplies(String lua, String answer) throws IOException {
        export(Any.class, lua);

        assertThat(String.valueOf(eval("Any.run.lua", List.of()))).isEqualTo(answer);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            error('sold out')                     | sold out
            return redis.error_reply('SOLD out')  | SOLD out
            local t = {} t.self = t return t      | the reply is too-deep
            """)
    void raisesRealErrors(String lua, String error) throws IOException {
        export(Any.class, lua);

        assertThatThrownBy(() -> eval("Any.run.lua", List.of()))
                .isInstanceOf(JedisDataException.class)
                .hasMessageContaining(error);
    }

    @Test
    void flagsStayOnTheFirstLine() throws IOException {
        RedisServer.assumeRedis7("A #!lua line");
        export(Any.class, "#!lua flags=no-writes\nreturn 1");

        assertThat(folder.resolve("Any.run.lua")).content().startsWith("#!lua flags=no-writes\n-- Any.run");
        assertThat(eval("Any.run.lua", List.of())).isEqualTo(1L);
    }

    @Test
    void commentSaysHowToCallEachOverload() throws IOException {
        export(Spreads.class, "return {KEYS.b, ARGV.x, ARGV.y or 'none', #KEYS.a}");

        Map<Boolean, String> files = Stream.of("Spreads.run.lua", "Spreads.run-2.lua")
                .collect(Collectors.toMap(
                        file -> contentOf(folder.resolve(file).toFile()).contains("ttl"), file -> file));
        assertThat(folder.resolve(files.get(true)))
                .content()
                .contains("-- ARGV[1] ttl: Duration in seconds\n-- ARGV[...] rest: any number of String\n");
        assertThat(folder.resolve(files.get(false))).content().contains("""
                -- KEYS[...] a: shop:a:<a>
                -- KEYS[...] b: shop:b:<b>
                -- ARGV[1] y: String, optional
                -- ARGV[...] x: any number of String
                -- The last argument has these numbers, with commas between them:
                --   how many keys 'a' has
                --   how many keys 'b' has
                --   how many of the optional arguments that end the numbered ones are absent, and sent as ''
                --   how many elements 'x' has
                """);
        assertThat(eval(files.get(false), List.of("a1", "b1", "b2"), "", "x1", "1,2,1,1"))
                .hasToString("[[b1, b2], [x1], none, 1]");
    }
}
