package io.github.redisscripts.internal.check;

import static io.github.redisscripts.internal.check.DeploymentKind.STANDALONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.internal.lua.Lua;
import io.github.redisscripts.internal.lua.LuaScript;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.FileSystemResource;

@Tag("compiler")
class UncheckedCommentTest {
    private static final String FAULT = "if redis.call('EXISTS', 'k') then redis.pcall('DEL', 'k') end\n";

    private static List<String> found(LuaScript script) {
        return Checked.run(Checked.contract(Signatures.class, "run"), script, STANDALONE, false).stream()
                .map(problem ->
                        problem.location().file() + ":" + problem.location().line() + " " + problem.rule())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-- unchecked: always-true, unchecked-pcall",
                "\t--unchecked:always-true,unchecked-pcall  ",
                "--- unchecked: always-true unchecked-pcall -- the key is always there"
            })
    void itCoversOneStatementWithItsBlocks(String comment) throws Exception {
        assertThat(found(Lua.parse(comment + "\n" + FAULT + FAULT)))
                .containsExactly("test.lua:3 always-true", "test.lua:3 unchecked-pcall");
    }

    @Test
    void itLeavesOtherRulesOn() throws Exception {
        assertThat(found(Lua.parse("-- unchecked: always-true\n" + FAULT)))
                .containsExactly("test.lua:2 unchecked-pcall");
    }

    @Test
    void severalAddUpAcrossOtherCommentsAndBlankLines() throws Exception {
        assertThat(found(Lua.parse(
                        "-- unchecked: always-true\n-- Why.\n\n-- unchecked: unchecked-pcall\ndo " + FAULT + "end")))
                .isEmpty();
    }

    @Test
    void insideABlockItLeavesTheConditionChecked() throws Exception {
        assertThat(found(Lua.parse(FAULT.replace("then", "then\n-- unchecked: always-true, unchecked-pcall\n"))))
                .containsExactly("test.lua:1 always-true");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "local _ = [[\n-- unchecked: always-true\n]]",
                "--[[\n-- unchecked: always-true\n]]",
                "\n\n-- This is unchecked: always-true"
            })
    void textThatOnlyLooksLikeItHasNoEffect(String text) throws Exception {
        assertThat(found(Lua.parse(text + "\n" + FAULT)))
                .containsExactly("test.lua:4 always-true", "test.lua:4 unchecked-pcall");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void itWorksInAnIncludeHoweverTheFilesWereSaved(String lineEnd, @TempDir Path folder) throws Exception {
        String silenced = "\uFEFF-- unchecked: always-true, unchecked-pcall\n" + FAULT;
        Files.writeString(folder.resolve("part.lua"), silenced.replace("\n", lineEnd));
        Path file = Files.writeString(
                folder.resolve("main.lua"), (silenced + "--- @include 'part'\n" + FAULT).replace("\n", lineEnd));

        assertThat(found(LuaScript.read(new FileSystemResource(file), "main.lua")))
                .containsExactly("main.lua:4 always-true", "main.lua:4 unchecked-pcall");
    }

    @Test
    void itDoesNotReachIntoOrOutOfAnInclude(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("part.lua"), "redis.call('PING')\n-- unchecked: always-true");
        Path file =
                Files.writeString(folder.resolve("main.lua"), "-- unchecked: unused\n--- @include 'part'\n" + FAULT);

        assertThat(found(LuaScript.read(new FileSystemResource(file), "main.lua")))
                .containsExactly(
                        "main.lua:1 unchecked",
                        "part.lua:2 unchecked",
                        "main.lua:3 always-true",
                        "main.lua:3 unchecked-pcall");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -- unchecked: unused, alwaystrue¶return 1      | no rule 'alwaystrue' to switch off. Did you mean always-true?
            -- unchecked:¶return 1                         | The comment names no rule.
            -- unchecked: exact-numbers¶return 1           | Write @Script(unchecked = "exact-numbers").
            -- unchecked: syntax¶return 1                  | cannot be switched off
            redis.call('PING') -- unchecked: unused¶return | applies to no statement
            return 1¶-- unchecked: unused                  | applies to no statement
            return {a¶-- unchecked: unused¶= 1}, nil       | applies to no statement
            """)
    void aCommentThatCannotWorkIsAnError(String code, String message) throws Exception {
        assertThat(Checked.problems("run", STANDALONE, code.replace('¶', '\n')))
                .filteredOn(problem -> problem.rule().equals("unchecked"))
                .singleElement()
                .satisfies(problem ->
                        assertThat(problem.report()).contains("error [unchecked]", "^^^^^^^^^^^^^", message));
    }
}
