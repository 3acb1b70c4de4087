package io.github.redisscripts.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.values.BuiltinNames;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.io.FileSystemResource;
import org.springframework.util.FileSystemUtils;

/** {@code ScriptChecks --editor} on a small project. The sample's own tests run it on the sample. */
@Tag("any-server")
class EditorFilesTest {

    @TempDir
    static Path temporary;

    private static Path scripts;
    private static Path classes;
    private static Path editor;

    @BeforeAll
    static void writeTheFiles() throws IOException {
        // Brackets are special in luacheck's paths.
        Path project = temporary.toRealPath().resolve("shop [1]");
        scripts = project.resolve("src/main/resources/scripts");
        classes = project.resolve("target/classes");
        editor = project.resolve("target/lua");
        Files.createDirectories(scripts.resolve("lib"));
        Files.writeString(scripts.resolve("buy.lua"), """
                if redis.call('EXISTS', unpack(KEYS.stocks)) == 0 then return RESULT.Closed end
                redis.call('SET', KEYS.hold, ARGV.lines[1].sku .. ARGV.lines[1].quantity, 'PX', ARGV.ttl)
                return RESULT.Bought{left = 1}
                """);
        Files.writeString(scripts.resolve("positions.lua"), """
                local command = 'GET'
                --- @include "lib/get"
                ARGV.seen = get(KEYS[1])
                return ARGV.seen or ARGV['end']:lower()
                """);
        Files.writeString(scripts.resolve("lib/get.lua"), """
                local unused_limit = 10
                local function get(key) return redis.call(command, key) end
                """);
        FileSystemUtils.copyRecursively(scripts, classes.resolve("scripts"));
        Path source = Files.writeString(project.resolve("Shop.java"), """
                import io.github.redisscripts.*;
                import java.time.*;
                import java.time.temporal.ChronoUnit;
                import java.util.List;
                @RedisScript @Key(name = "log", value = "log") interface Shop {
                    record Line(String sku, int quantity) {}
                    sealed interface Purchase {}
                    @Status(0) record Bought(long left) implements Purchase {}
                    @Status(1) record Closed() implements Purchase {}
                    @Key(name = "stocks", value = "stock:<lines.sku>")
                    Purchase buy(@Key String hold, @Arg List<Line> lines, @Arg(unit = ChronoUnit.MILLIS) Duration ttl);
                    String positions(@Key String key, @Arg("end") String last);
                    @Script(source = "return 1") long inline();
                }""");
        String[] javac = {
            "-proc:none",
            "-nowarn",
            "-parameters",
            "-d",
            classes.toString(),
            "-cp",
            System.getProperty("java.class.path"),
            source.toString()
        };
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, javac))
                .isZero();

        assertThat(check("--editor=" + editor)).isEmpty();
    }

    private static String check(String option) throws IOException {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        ScriptChecks.run(new PrintStream(printed, true, UTF_8), classes.toString(), option);
        return printed.toString(UTF_8);
    }

    private static String luacheck(String input, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "luacheck",
                "--no-color",
                "--config",
                editor.resolve("luacheckrc").toString()));
        command.addAll(List.of(arguments));
        Process process;
        try {
            process = new ProcessBuilder(command).redirectErrorStream(true).start();
        } catch (IOException ex) {
            return abort("luacheck (Debian's lua-check) is not installed");
        }
        process.getOutputStream().write(input.getBytes(UTF_8));
        process.getOutputStream().close();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }

    @Test
    void luacheckReportsNothingForCorrectScripts() throws IOException {
        assertThat(luacheck("", scripts.toString()))
                .contains("buy.lua", "get.lua", "positions.lua", "Total: 0 warnings / 0 errors");
    }

    @Test
    void luacheckReportsNamesThatTheScriptLacks() throws IOException {
        String edited = "redis.cal(KEYS.log, KEYS.hodl, ARGV.ttl, ARGV['end'], RESULT.Open, get())";

        assertThat(luacheck(edited, "--filename", scripts.resolve("buy.lua").toString(), "-"))
                .contains(
                        "'cal' of global 'redis'",
                        "'hodl' of global 'KEYS'",
                        "'end' of global 'ARGV'",
                        "'Open' of global 'RESULT'",
                        "undefined variable 'get'",
                        "Total: 5 warnings");
    }

    @Test
    void definitionsHaveTheNamesWithTheirJavaTypes() throws Exception {
        Path file = editor.resolve("project.d.lua");

        assertThat(Files.readString(file))
                .contains(
                        "---@field stocks string[] # `stock:<lines.sku>` in Shop.buy\n",
                        "---@field lines ARGV.Shop.Line[] # `List<Line>` in Shop.buy\n",
                        "---@class ARGV.Shop.Line\n---@field quantity string # `int`\n---@field sku string # `String`\n",
                        "---@field ttl string # `Duration as MILLIS` in Shop.buy\n",
                        "---@field Bought (fun(fields: RESULT.Shop.Bought): RESULT.Shop.Bought) #",
                        "---@class RESULT.Shop.Bought\n---@field left string|number|boolean|table # `long`\n",
                        "---@field Closed any #",
                        "---From scripts/lib/get.lua:2\n---@return any ...\nfunction get(key) end\n");
        assertThat(LuaScript.read(new FileSystemResource(file), "project").globals())
                .containsOnlyKeys("KEYS", "ARGV", "RESULT", "get", "unused_limit");
    }

    @Test
    void definitionsHaveEachMemberOfTheLibrariesThatRedisAdds() throws IOException {
        List<String> sections =
                List.of(Files.readString(editor.resolve("redis.d.lua")).split("---@class "));
        // Functions register themselves, and the other two are Dragonfly's.
        List<String> leftOut = List.of("register_function", "acall", "apcall");

        for (String library : List.of("redis", "cjson", "cmsgpack", "struct", "bit")) {
            assertThat(sections.stream()
                            .filter(section -> section.startsWith(library + "\n"))
                            .flatMap(String::lines)
                            .filter(line -> line.startsWith("---@field "))
                            .map(line -> line.split(" ", -1)[1]))
                    .containsExactlyInAnyOrderElementsOf(BuiltinNames.members(library).stream()
                            .filter(name -> !name.startsWith("_") && !leftOut.contains(name))
                            .toList());
        }
    }

    @Test
    void theOptionNeedsAFolder() throws IOException {
        assertThat(check("--editor")).contains("Usage:", "--editor=DIR");
    }
}
