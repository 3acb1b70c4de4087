package io.github.redisscripts.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.InvalidScriptException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.FileSystemUtils;

/**
 * The program and {@code verifyAll} on a project laid out as Maven does. {@code App.report} compares them with startup.
 */
class ScriptChecksTest {

    private static final String IMPORTS = """
            import io.github.redisscripts.*;
            import io.github.redisscripts.autoconfigure.RedisScriptScan;
            import java.util.*;
            import java.util.function.Supplier;
            import org.springframework.boot.autoconfigure.SpringBootApplication;
            import org.springframework.context.annotation.*;
            import org.springframework.core.convert.converter.Converter;
            import org.springframework.stereotype.Component;
            """;

    /** Each is compiled into a folder of its own, and has a package of the same name. */
    private static final Map<String, String> SOURCES = Map.of(
            "shop", """
            @SpringBootApplication class Application { static { if (true) throw new Error("initialised"); } }
            @RedisScript interface Stock {
                long move(@Key(name = "from", value = "${shop.prefix:}a:<from>") String from, @Key(name = "to", value = "{b}:<to>") String to);
            }""",
            "slots", """
            @RedisScript interface Stock {
                @Script(source = "return redis.call('DEL', KEYS.a, KEYS.b)", timeout = "${shop.timeout:1s}")
                @Key(name = "a", value = "${shop.prefix:{a}}:a") @Key(name = "b", value = "{b}:b")
                long clear();
            }""",
            "wrong", """
            record Point(int x, int y) {}
            class NoBean implements Converter<String, OptionalLong> { public OptionalLong convert(String s) { return null; } }
            @SpringBootApplication class Application {}
            @RedisScript interface Wrong {
                @Script(source = "return 1") reactor.core.publisher.Flux<Long> flux();
                @Script(source = "return 1") OptionalLong optional();
                @Script(source = "return 1") Point point();
                @Script(source = "return KEYS[1]") String id(@RequestId("id") Optional<String> id, @Key String key);
                @Script(source = "return KEYS[1]") @Key("<@tenant>") String supplied();
                @Script(source = "return KEYS[1]") String first(@RequestId("pay") String id, @Key String key);
            }
            @RedisScript interface Other {
                @Script(source = "return #KEYS[1]") long second(@RequestId("pay") String id, @Key String key);
            }""",
            "beans", """
            record Point(int x, int y) {}
            interface Code {}
            record Sku(String a, String b) implements Code {}
            @Component class ToPoint implements Converter<String, Point> { public Point convert(String s) { return null; } }
            class Imported { @Bean("tenant") Supplier<String> any() { return null; } }
            class Base { @Bean Converter<Code, String> code() { return null; } }
            @SpringBootApplication @Import(Imported.class) class Application extends Base {}
            @RedisScript interface Right {
                @Script(source = "return redis.call('GETSET', KEYS[1], ARGV.sku)") @Key("<@tenant>") Optional<Point> swap(@Arg Sku sku);
            }""",
            "library", """
            @RedisScript interface Shared { @Script(source = "return KEYS[1]") @Key("<@tenant>") String supplied(); }""",
            "scanning", """
            @SpringBootApplication @RedisScriptScan("shop") class Application {}
            @RedisScript interface NotScanned { long hasNoScript(); }""");

    private static final String RIGHT = "return redis.call('RENAMENX', KEYS.from, KEYS.to)";
    private static final String FAULTY = "local x = 1\nif x != then";
    private static final String DOUBTFUL = "return redis.call('DEL', KEYS.from)";

    @TempDir
    private static Path compiled;

    @TempDir
    private Path project;

    private Path classes;
    private String output;

    @BeforeAll
    static void compile() throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-parameters", "-proc:none", "-d", compiled.toString()));
        for (Map.Entry<String, String> source : SOURCES.entrySet()) {
            Path file = compiled.resolve(source.getKey() + ".java");
            arguments.add(Files.writeString(file, "package " + source.getKey() + ";" + IMPORTS + source.getValue())
                    .toString());
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
    }

    @BeforeEach
    void createFolder() throws IOException {
        // An IDE's projects often have a space in their path.
        project = project.resolve("my shop");
        classes = Files.createDirectories(project.resolve("target/classes"));
    }

    @Test
    void faultyScriptEndsTheProgramWithOneAndNamesItsSource() throws Exception {
        use("shop").resource("scripts/move.lua", FAULTY);

        Process program = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ScriptChecks.class.getName(),
                        classes.toString())
                .redirectErrorStream(true)
                .start();
        String printed = new String(program.getInputStream().readAllBytes(), UTF_8);

        assertThat(program.waitFor()).isOne();
        assertThat(printed)
                .contains(
                        "\n" + project.resolve("src/main/resources/scripts/move.lua") + ":2: error [syntax] Stock.move")
                .doesNotContain("DEBUG", "Exception");
    }

    @Test
    void rightScriptPassesInSilence() throws IOException {
        assertThat(use("shop").resource("scripts/move.lua", RIGHT).passes()).isTrue();
        assertThat(output).isEmpty();
    }

    @Test
    void includedFileIsNamedByItsSourceAndAGeneratedOneByItsCopy() throws IOException {
        use("shop")
                .resource("scripts/move.lua", "--- @include \"lib/x\"\n" + RIGHT)
                .resource("scripts/lib/x.lua", FAULTY);
        assertFails(project.resolve("src/main/resources/scripts/lib/x.lua") + ":2: error");

        Files.delete(project.resolve("src/main/resources/scripts/lib/x.lua"));
        assertFails(classes.resolve("scripts/lib/x.lua") + ":2: error");
    }

    @Test
    void readsYamlWithItsProfiles() throws IOException {
        use("shop").resource("lua/move.lua", DOUBTFUL).resource("application.yml", """
                redisScripts.location: classpath:lua
                ---
                spring.config.activate.on-profile: strict
                redis-scripts:
                  warnings-as-errors: true
                """);

        assertThat(passes()).isTrue();
        assertThat(output).contains("warning [unused] Stock.move");
        assertThat(passes("--spring.profiles.active=strict")).isFalse();
        assertThat(output).contains("error [unused] Stock.move");
    }

    @ParameterizedTest
    @CsvSource({
        "'', true",
        "redis-scripts.target: CLUSTER, false",
        "spring.data.redis.cluster.nodes: [\"127.0.0.1:1\"], false",
        "spring.data.redis.cluster.nodes: ${UNSET_NODES}, false",
        "'{spring.data.redis.cluster.nodes: \"127.0.0.1:1\", redis-scripts.target: standalone}', true"
    })
    void findsTheTargetAsStartupDoes(String yaml, boolean passes) throws IOException {
        assertThat(use("slots").resource("application.yaml", yaml).passes("--redis-scripts.warnings-as-errors=true"))
                .isEqualTo(passes);
        assertThat(output.contains("error [cross-slot]")).isNotEqualTo(passes);
    }

    @ParameterizedTest
    @CsvSource({
        "target=clustre, clustre",
        "max-pending=0, at least 1",
        "key-prefix={a}, no braces",
        "enabled=perhaps, perhaps",
        "timeout=soon, soon"
    })
    void invalidPropertyIsAnError(String property, String reason) throws IOException {
        use("slots").resource("application.properties", "redis-scripts." + property);

        assertFails("error [property] redis-scripts." + property, reason);
    }

    @Test
    void whatOnlyTheDeploymentSetsIsLeftToStartup() throws IOException {
        use("slots").resource("application.properties", """
                spring.profiles.active=${UNSET_PROFILE}
                spring.config.import=file:%s/absent.properties
                redis-scripts.target=cluster
                redis-scripts.warnings-as-errors=true
                redis-scripts.key-prefix=${UNSET_STAGE}:
                redis-scripts.max-pending=${UNSET_PENDING}
                shop.prefix=${UNSET_PREFIX}
                shop.timeout=${UNSET_TIMEOUT}
                """.formatted(
                        project.toUri().getPath()));

        assertThat(passes()).as(() -> output).isTrue();
        assertThat(output)
                .contains("warning [property]", "UNSET_STAGE", "UNSET_PENDING", "UNSET_PREFIX", "UNSET_TIMEOUT");
        assertThat(passes("--UNSET_PREFIX={a}")).isFalse();
        assertThat(output).contains("error [cross-slot]");
    }

    @Test
    void scriptIsCheckedThoughAPropertyOfItsKeyIsUnset() throws IOException {
        use("shop")
                .resource("scripts/move.lua", "return KEYS.form")
                .resource("application.properties", "shop.prefix=${UNSET_PREFIX}");

        assertFails("error [unknown-name] Stock.move");
    }

    @Test
    void saysSoWhenItHasNothingToCheck() throws IOException {
        assertThat(passes()).isTrue();
        assertThat(output).contains("No @RedisScript interface was found");

        assertThat(use("wrong")
                        .resource("application.properties", "redis-scripts.enabled=off")
                        .passes())
                .isTrue();
        assertThat(output).contains("redis-scripts.enabled is not true");
    }

    @Test
    void misspeltPropertyIsAnError() throws IOException {
        use("slots").resource("application.properties", "redis-scripts.timeout=1s\nredis-scripts.key-prefx=shop:");

        assertFails("error [property] redis-scripts\n", "redis-scripts.key-prefx");
    }

    @Test
    void malformedYamlIsNamedWithItsLine() throws IOException {
        use("slots").resource("application.yml", "a: 1\nb: [2\n c: 3\n");

        assertFails("error [property]", "application.yml", "line 2, column 4");
    }

    @Test
    void missingFolderIsAnError() throws IOException {
        Files.delete(classes);

        assertFails(classes + " is no class folder");
    }

    @Test
    void refusesTheDeclarationsThatStartupRefuses() throws IOException {
        use("wrong")
                .assertFails(
                        "Found 6 errors",
                        "Wrong.flux\n    A script has one reply, so its method cannot return a Flux. Return a Mono",
                        "Wrong.optional\n    A reply cannot become OptionalLong",
                        "error [reply-shape] Wrong.point",
                        "error [declaration] Wrong.id",
                        "no Supplier bean named 'tenant'",
                        "The scope \"pay\" also belongs to wrong.Other.second");
    }

    @ParameterizedTest
    @ValueSource(strings = {"beans", "library"})
    void knowsTheDeclaredBeansAndLeavesALibrarysNamedOnesToItsApplication(String name) throws IOException {
        assertThat(use(name).passes()).as(() -> output).isTrue();
        assertThat(output).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"shop", "scanning"})
    void verifyAllChecksWhatTheApplicationScans(String name) throws Exception {
        use("shop").use("scanning").use("wrong").resource("scripts/move.lua", DOUBTFUL);
        resource("application-strict.properties", "redis-scripts.warnings-as-errors=true");

        try (URLClassLoader loader = classLoader()) {
            Class<?> application = loader.loadClass(name + ".Application");

            assertThat(ScriptChecks.verifyAll(application))
                    .singleElement()
                    .asString()
                    .contains("warning [unused] Stock.move");
            assertThatThrownBy(() -> ScriptChecks.verifyAll(application, Map.of("spring.profiles.active", "strict")))
                    .isInstanceOf(InvalidScriptException.class)
                    .hasMessageContaining("Found 1 error");
        }
    }

    @Test
    void verifyKnowsTheConvertersBesideTheInterfaceAndOnlyTheGivenProperties() throws Exception {
        use("beans").use("slots").resource("application.properties", "redis-scripts.target=cluster");

        try (URLClassLoader loader = classLoader()) {
            Class<?> stock = loader.loadClass("slots.Stock");

            assertThat(ScriptChecks.verify(loader.loadClass("beans.Right"))).isEmpty();
            assertThat(ScriptChecks.verify(stock)).isEmpty();
            assertThat(ScriptChecks.verify(stock, Map.of("redis-scripts.target", "cluster")))
                    .hasSize(1);
            assertThatThrownBy(() -> ScriptChecks.verify(stock, Map.of("shop.prefix", "${unset}")))
                    .hasMessageContaining("Could not resolve placeholder 'unset'");
        }
    }

    private URLClassLoader classLoader() throws IOException {
        return new URLClassLoader(
                new URL[] {classes.toUri().toURL()}, getClass().getClassLoader());
    }

    private ScriptChecksTest use(String name) throws IOException {
        FileSystemUtils.copyRecursively(compiled.resolve(name), classes.resolve(name));
        return this;
    }

    private ScriptChecksTest resource(String name, String text) throws IOException {
        for (Path file : List.of(project.resolve("src/main/resources").resolve(name), classes.resolve(name))) {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
        }
        return this;
    }

    private boolean passes(String... properties) throws IOException {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        boolean passed = ScriptChecks.run(
                new PrintStream(printed, true, UTF_8),
                Stream.concat(Stream.of(classes.toString()), Stream.of(properties))
                        .toArray(String[]::new));
        output = printed.toString(UTF_8);
        return passed;
    }

    private void assertFails(String... parts) throws IOException {
        assertThat(passes()).isFalse();
        assertThat(output).contains(parts);
    }
}
