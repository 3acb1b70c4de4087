package io.github.redisscripts.test;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.internal.codec.JsonFormat;
import io.github.redisscripts.servers.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.StringUtils;

/** Runs the real Lua language server with what {@code --editor} writes, and with the manual's {@code .luarc.json}. */
@Tag("language-server")
class LanguageServerTest {

    private static final String SOURCE = """
            import io.github.redisscripts.*;
            import java.util.*;
            @RedisScript interface Hall {
                record Line(String sku, int quantity) {}
                sealed interface Booking {}
                record Taken(long seats) implements Booking {}
                record Full() implements Booking {}
                Booking book(@Key String hall, @Arg String tier, @Arg Map<String, Long> limits, @Arg List<Line> lines);
            }""";

    private static final String CORRECT = """
            --- @include "lib/total"
            local seats = total(ARGV.lines[1].quantity, ARGV.limits[ARGV.tier])
            for tier, limit in pairs(ARGV.limits) do redis.call('HSET', KEYS.hall, tier:lower(), limit) end
            if seats > 9 then return RESULT.Full end
            return RESULT.Taken{seats = seats}
            """;

    private static final Map<String, String> MISSPELT = Map.of(
            "return KEYS.hal", "undefined-field",
            "return ARGV.teir", "undefined-field",
            "return ARGV.lines[1].quantiy", "undefined-field",
            "return RESULT.Ful", "undefined-field",
            "return RESULT.Taken{seat = 1}", "missing-fields",
            "return redis.cal('PING')", "undefined-field",
            "return io.read()", "undefined-global",
            "return os.time()", "undefined-global",
            "return require('cjson')", "undefined-global");

    @Test
    void reportsEachMisspellingAndNothingElse(@TempDir Path project, @TempDir Path scratch) throws IOException {
        Path scripts = Files.createDirectories(project.resolve("src/main/resources/scripts/lib"))
                .getParent();
        Path classes = project.resolve("target/classes");
        Files.writeString(scripts.resolve("book.lua"), CORRECT);
        Files.writeString(
                scripts.resolve("lib/total.lua"),
                "local function total(a, b) return tonumber(a) + tonumber(b or 0) end\n");
        FileSystemUtils.copyRecursively(scripts, classes.resolve("scripts"));
        String source = Files.writeString(project.resolve("Hall.java"), SOURCE).toString();
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-nowarn",
                                "-parameters",
                                "-d",
                                classes.toString(),
                                "-cp",
                                System.getProperty("java.class.path"),
                                source))
                .isZero();
        assertThat(ScriptChecks.run(System.err, classes.toString(), "--editor=" + project.resolve("target/lua")))
                .isTrue();
        FileSystemUtils.deleteRecursively(classes);
        Files.writeString(project.resolve(".luarc.json"), configurationOfTheManual());
        Map<String, List<String>> expected = new HashMap<>();
        for (Map.Entry<String, String> fault : MISSPELT.entrySet()) {
            String file = "fault" + expected.size() + ".lua";
            Files.writeString(scripts.resolve(file), fault.getKey() + "\n");
            expected.put(file, List.of(fault.getValue()));
        }

        assertThat(diagnosticsOf(project, scratch)).containsExactlyInAnyOrderEntriesOf(expected);
    }

    private static String configurationOfTheManual() throws IOException {
        String page = Files.readString(Path.of("../docs/reference/checks.md"));
        return Pattern.compile("(?s)```json\n(.*?)```")
                .matcher(page)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    /**
     * The codes of the warnings, by file name. {@code --check} would start a second process, which fails under
     * emulation.
     */
    private static Map<String, List<String>> diagnosticsOf(Path project, Path scratch) throws IOException {
        Path report = scratch.resolve("report.json");
        String output = Tool.run(
                "lua-language-server",
                "--check_worker=" + project,
                "--check_format=json",
                "--check_out_path=" + report,
                "--logpath=" + scratch.resolve("log"),
                "--metapath=" + scratch.resolve("meta"));
        assertThat(report).as(output).exists();
        Map<String, List<String>> codes = new HashMap<>();
        ((Map<?, ?>) JsonFormat.parse(Files.readAllBytes(report)))
                .forEach((uri, warnings) -> codes.put(
                        StringUtils.getFilename(uri.toString()),
                        ((List<?>) warnings)
                                .stream()
                                        .map(warning -> ((Map<?, ?>) warning)
                                                .get("code")
                                                .toString())
                                        .toList()));
        return codes;
    }
}
