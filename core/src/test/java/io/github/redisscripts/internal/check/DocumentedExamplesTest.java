package io.github.redisscripts.internal.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.internal.check.rules.Checks;
import io.github.redisscripts.internal.contract.ContractReader;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.lua.InvalidLuaException;
import io.github.redisscripts.internal.lua.Lua;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles and checks the examples in {@code docs/reference/checks.md}. */
@Tag("compiler")
class DocumentedExamplesTest {

    private static String page;
    private static URLClassLoader examples;

    static List<String> rules() {
        return Checks.ids().stream()
                .filter(id -> !List.of(
                                "unsafe-retry", "ambiguous-key", "unused-converter", "exact-numbers", "shared-scope")
                        .contains(id))
                .toList();
    }

    @BeforeAll
    static void compile(@TempDir Path folder) throws IOException {
        page = Files.readString(Path.of("../docs/reference/checks.md"));
        StringBuilder source =
                new StringBuilder("import io.github.redisscripts.*; import java.time.*; import java.time.temporal.*;");
        source.append("import java.util.*;");
        source.append("class SoldOutException extends RuntimeException {}");
        for (String rule : rules()) {
            source.append("class %s { @RedisScript interface Wrong { %s } @RedisScript interface Right { %s } }"
                    .formatted(className(rule), block(rule, "java", "wrong"), block(rule, "java", "right")));
        }
        String file = Files.writeString(folder.resolve("Examples.java"), source).toString();
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-parameters", "-proc:none", file))
                .isZero();
        examples = new URLClassLoader(new URL[] {folder.toUri().toURL()}, Checks.class.getClassLoader());
    }

    @AfterAll
    static void close() throws IOException {
        examples.close();
    }

    private static String className(String rule) {
        return rule.replace('-', '_');
    }

    private static String section(String rule) {
        int start = page.indexOf("\n### " + rule + "\n");
        assertThat(start).as("the section on " + rule).isPositive();
        return page.substring(start, page.indexOf("\n##", start + 1));
    }

    /** The block that starts with this comment, or the only one in its language. */
    private static String block(String rule, String language, String comment) {
        List<String> blocks = Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(section(rule))
                .results()
                .map(block -> block.group(1))
                .toList();
        return blocks.stream()
                .filter(block -> blocks.size() == 1 || block.startsWith(comment, 3))
                .findFirst()
                .orElseThrow();
    }

    private static List<Problem> problems(String rule, String example) throws Exception {
        Class<?> type = examples.loadClass(className(rule) + "$" + example);
        MethodContract contract =
                Checked.contract(type, ContractReader.scriptMethods(type).get(0).getName());
        Matcher named = Pattern.compile("`target` is `(\\w+)`").matcher(section(rule));
        DeploymentKind target = named.find()
                ? DeploymentKind.valueOf(named.group(1).toUpperCase(Locale.ROOT))
                : DeploymentKind.STANDALONE;
        try {
            return Checked.run(
                    contract, Lua.parse(block(rule, "lua", example.toLowerCase(Locale.ROOT))), target, false);
        } catch (InvalidLuaException ex) {
            return List.of(
                    new Problem(Problem.Level.ERROR, ex.rule(), contract.name(), ex.location(), ex.getMessage()));
        }
    }

    @ParameterizedTest
    @MethodSource("rules")
    void theWrongExampleGetsTheReportOnFile(String rule) throws Exception {
        List<Problem> problems = problems(rule, "Wrong");

        assertThat(problems).extracting(Problem::rule).containsExactly(rule);
        Golden.assertMatches(rule, problems);
    }

    @ParameterizedTest
    @MethodSource("rules")
    void theRightExamplePassesEveryRule(String rule) throws Exception {
        assertThat(problems(rule, "Right")).isEmpty();
    }
}
