package io.github.redisscripts.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.redisscripts.InvalidScriptException;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.test.ScriptChecks;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.springframework.test.context.TestContextManager;
import org.springframework.util.ClassUtils;

/** Builds the tutorial's project from the files on its page, and runs that project's tests. */
@Tag("spring")
class TutorialTest {

    /** A path under a source folder, and then the block with that file's content. */
    private static final Pattern FILE = Pattern.compile("(?ms)^`src/\\w+/\\w+/(\\S+)`:\n\n```\\w+\n(.*?)^```$");

    @TempDir
    private static Path project;

    private static String page;
    private static URLClassLoader loader;

    @BeforeAll
    static void compile() throws IOException {
        page = Files.readString(Pages.ROOT.resolve("docs/guide/tutorial.md"));
        List<String> arguments = new ArrayList<>(List.of("-parameters", "-proc:none", "-d", project.toString()));
        for (MatchResult file : FILE.matcher(page).results().toList()) {
            Path written = write(file.group(1), file.group(2));
            if (file.group(1).endsWith(".java")) {
                arguments.add(written.toString());
            }
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .as("the compiler's exit code")
                .isZero();
        loader = new URLClassLoader(new URL[] {project.toUri().toURL()}, TutorialTest.class.getClassLoader());
    }

    @AfterAll
    static void closeLoader() throws IOException {
        loader.close();
    }

    @Test
    void firstScriptGetsTheReportOnThePage() throws Exception {
        write("scripts/book.lua", versionsOf("scripts/book.lua").get(0));
        Class<?> application = loader.loadClass("tickets.TicketsApplication");

        String report = catchThrowableOfType(InvalidScriptException.class, () -> ScriptChecks.verifyAll(application))
                .getMessage();

        assertThat(page).contains(report.substring(report.indexOf("scripts/book.lua")) + "\n```");
    }

    @Test
    void pageShowsThePluginThatTheSamplesBuildRuns() throws IOException {
        String plugin = page.substring(page.indexOf("<plugin>"), page.indexOf("</plugin>"));

        assertThat(plugin).contains(ScriptChecks.class.getName());
        assertThat(Pages.ROOT.resolve("sample-app/pom.xml")).content().containsIgnoringWhitespaces(plugin);
    }

    @Test
    void secondScriptPassesTheTestsOnThePage() throws Exception {
        write("scripts/book.lua", versionsOf("scripts/book.lua").get(1));
        String port = String.valueOf(RedisServer.shared().port());
        write(
                "application.properties",
                versionsOf("application.properties").get(0).replace("6390", port));

        ClassLoader previous = ClassUtils.overrideThreadContextClassLoader(loader);
        try {
            runTestsOf(loader.loadClass("tickets.ShowsTest"));
        } finally {
            Thread.currentThread().setContextClassLoader(previous);
        }
    }

    private static void runTestsOf(Class<?> type) throws Exception {
        List<Method> tests = AnnotationSupport.findAnnotatedMethods(type, Test.class, HierarchyTraversalMode.TOP_DOWN);
        assertThat(tests).hasSize(2);
        Object instance = ReflectionSupport.newInstance(type);
        TestContextManager spring = new TestContextManager(type);
        try {
            spring.prepareTestInstance(instance);
            tests.forEach(test -> ReflectionSupport.invokeMethod(test, instance));
        } finally {
            spring.getTestContext().markApplicationContextDirty(null);
        }
    }

    private static List<String> versionsOf(String name) {
        return FILE.matcher(page)
                .results()
                .filter(file -> file.group(1).equals(name))
                .map(file -> file.group(2))
                .toList();
    }

    private static Path write(String name, String content) throws IOException {
        Path file = project.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, content);
    }
}
