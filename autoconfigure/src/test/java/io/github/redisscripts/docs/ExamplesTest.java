package io.github.redisscripts.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds each Java, Kotlin and Lua example of the documentation to a copy that tests compile and run. */
class ExamplesTest {

    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```(?:java|kotlin|lua)$(.*?)^ *```$");

    private static final List<String> RUN_BY_TESTS = List.of(
            "sample-app/src",
            "autoconfigure/src/test/java/io/github/redisscripts/docs",
            "autoconfigure/src/test/kotlin/io/github/redisscripts/docs");

    /** The tests of these pages take the examples from the page, so the examples need no copy. */
    private static final List<String> READ_BY_THEIR_OWN_TESTS = List.of("checks.md", "tutorial.md", "plain-eval.md");

    static Stream<Path> pages() throws IOException {
        return Pages.all().stream()
                .filter(page ->
                        !READ_BY_THEIR_OWN_TESTS.contains(page.getFileName().toString()));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void eachExampleIsInAFileThatTestsRun(Path page) throws IOException {
        List<String> sources = sources();

        List<String> strays = BLOCK.matcher(Files.readString(page))
                .results()
                .map(block -> block.group(1))
                // A Gradle build file is marked as Kotlin too.
                .filter(example -> !example.contains("dependencies {") && !example.contains("tasks.register"))
                .filter(example -> sources.stream().noneMatch(source -> source.contains(squeezed(example))))
                .toList();

        assertThat(strays)
                .as("examples of %s that are in no file under %s", page, RUN_BY_TESTS)
                .isEmpty();
    }

    private static List<String> sources() throws IOException {
        List<String> sources = new ArrayList<>();
        for (String folder : RUN_BY_TESTS) {
            try (Stream<Path> files = Files.walk(Pages.ROOT.resolve(folder))) {
                for (Path file : files.filter(path -> path.toString().matches(".*\\.(java|kt|lua)"))
                        .toList()) {
                    sources.add(squeezed(Files.readString(file)));
                }
            }
        }
        return sources;
    }

    private static String squeezed(String code) {
        return code.replaceAll("\\s+", "");
    }
}
