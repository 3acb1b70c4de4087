package io.github.redisscripts.calls;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptFailedException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.core.io.DefaultResourceLoader;

class FilesTest extends ContractTest {

    private static final String MAIN = "-- 扣减库存\n--- @include \"lib/add\"\nreturn {add(KEYS.key, ARGV.n), [[a\nb]]}\n";
    private static final String INCLUDED =
            "-- 增加\nlocal function add(key, n)\n  return redis.call('INCRBY', key, n)\nend\n";

    record Sum(long total, String text) {}

    @RedisScript(unchecked = "read-only")
    interface Adder {
        Sum addUp(@Key String key, @Arg String n);
    }

    @TempDir
    Path folder;

    static Stream<Named<Function<String, byte[]>>> savings() {
        return Stream.of(
                Named.of("clean", text -> text.getBytes(UTF_8)),
                Named.of("CRLF", text -> text.replace("\n", "\r\n").getBytes(UTF_8)),
                Named.of("BOM", text -> ("\uFEFF" + text).getBytes(UTF_8)),
                Named.of("no final newline", text -> text.strip().getBytes(UTF_8)),
                Named.of("GBK", text -> text.getBytes(Charset.forName("GBK"))));
    }

    @ParameterizedTest
    @MethodSource("savings")
    void savedAnyWayInAFolder(Function<String, byte[]> save) {
        assertWorks(fixture.file("add_up.lua", save.apply(MAIN))
                .file("lib/add.lua", save.apply(INCLUDED))
                .start(Adder.class));
    }

    @ParameterizedTest
    @MethodSource("savings")
    void savedAnyWayInAJar(Function<String, byte[]> save) throws IOException {
        Path jar = folder.resolve("scripts.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("packed/add-up.lua"));
            out.write(save.apply(MAIN));
            out.putNextEntry(new JarEntry("packed/lib/add.lua"));
            out.write(save.apply(INCLUDED));
        }
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {jar.toUri().toURL()}, getClass().getClassLoader())) {
            fixture.with(builder -> builder.resourceLoader(new DefaultResourceLoader(loader)));
            assertWorks(fixture.with(builder -> builder.location("classpath:packed"))
                    .start(Adder.class));
        }
    }

    private void assertWorks(Adder adder) {
        assertThat(adder.addUp("key", "2")).isEqualTo(new Sum(2, "a\nb"));
        assertThatThrownBy(() -> adder.addUp("key", "two"))
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContainingAll("lib/add.lua:3: return redis.call('INCRBY', key, n)", "not an integer");
    }

    @Test
    void luaErrorNamesTheIncludedFileAndSaysThatWritesRemain() {
        Adder adder = fixture.file(
                        "addUp.lua",
                        "redis.call('SET', KEYS.key, ARGV.n)\n--- @include \"broken.lua\"\nreturn {1, 'a'}")
                .file("broken.lua", "local t = {}\n\nlocal boom = t.missing.field\n")
                .start(Adder.class);
        assertThatThrownBy(() -> adder.addUp("key", "written"))
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContainingAll(
                        "Adder.addUp",
                        "failed: attempt to index field 'missing'",
                        "broken.lua:3: local boom = t.missing.field",
                        "remain")
                .hasMessageNotContainingAny("user_script", "user_function");
        assertThat(stored("key")).isEqualTo("written");
    }

    @Test
    void shebangStaysFirstAndItsFlagsHold() {
        assumeRedis7("A #!lua line");
        Adder adder = fixture.file("addUp.lua", "\uFEFF#!lua flags=no-writes\r\n" + MAIN)
                .file("lib/add.lua", INCLUDED)
                .start(Adder.class);
        assertThatThrownBy(() -> adder.addUp("key", "2"))
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContainingAll("Write commands are not allowed", "lib/add.lua:3");
    }

    @Test
    void dragonflysFlagsStayOnTheFirstLine() {
        String flags = "--!df flags=allow-undeclared-keys\n";
        String script =
                flags + "local n = redis.call('INCRBY', KEYS.key, ARGV.n) return {n, 'KEYS.key' .. n} -- ARGV.n";
        Adder adder = fixture.mode("script").file("addUp.lua", script).start(Adder.class);
        assertThat(adder.addUp("key", "1")).isEqualTo(new Sum(1, "KEYS.key1"));
        assertThat(fixture.catalog().deployments().get(0).programs().get(0).source())
                .asString(UTF_8)
                .startsWith(flags);
    }

    @RedisScript(value = "sums", unchecked = "read-only")
    interface Inline {
        @Script(source = "return '库存 ${not.a.property} ' .. ARGV.n")
        String text(@Arg int n);

        @Script(source = """
                --- @include "../lib/add"
                local total = add(KEYS.key, ARGV.n)
                return redis.call('LLEN', KEYS.key .. '') + total
                """)
        long addThenFail(@Key String key, @Arg String n);
    }

    @Test
    void sourceInTheAnnotationWorksLikeAFileInTheFolder() {
        Inline inline = fixture.file("lib/add.lua", INCLUDED).start(Inline.class);

        assertThat(inline.text(2)).isEqualTo("库存 ${not.a.property} 2");
        assertThatThrownBy(() -> inline.addThenFail("key", "two")).hasMessageContaining("lib/add.lua:3");
        assertThatThrownBy(() -> inline.addThenFail("key", "2"))
                .hasMessageContainingAll("Inline.addThenFail", "@Script(source):3: return redis.call('LLEN'");
    }

    @RedisScript
    interface WrongInline {
        @Script(source = "return ARGV.count")
        String misspelt(@Arg int amount);

        @Script(value = "other", source = "return 1")
        long both();
    }

    @Test
    void sourceInTheAnnotationIsChecked() {
        assertThat(fixture.report(WrongInline.class))
                .contains(
                        "@Script(source):1: error [unknown-name] WrongInline.misspelt",
                        "@Script names a file and also has a source");
    }

    @RedisScript("classpath:scripts/library")
    interface OfALibrary {
        int answer();
    }

    @Test
    void classpathFolderIsNotMovedByTheLocation() {
        assertThat(fixture.file("answer.lua", "return 0")
                        .start(OfALibrary.class)
                        .answer())
                .isEqualTo(42);
    }

    @Test
    void missingFileListsWhatWasTried() {
        assertThat(fixture.report(Adder.class))
                .contains("error [file] Adder.addUp", "Tried addUp.lua, add_up.lua, add-up.lua.");
    }

    @Test
    void severalFilesAreAnError() {
        assertThat(fixture.file("addUp.lua", "return 1")
                        .file("add-up.lua", "return 1")
                        .report(Adder.class))
                .contains("Several scripts were found: addUp.lua, add-up.lua.");
    }

    @Test
    void utf16IsNamed() {
        assertThat(fixture.file("addUp.lua", "return 1".getBytes(StandardCharsets.UTF_16))
                        .report(Adder.class))
                .contains("addUp.lua", "UTF-16");
    }

    @Test
    void missingIncludeIsNamedAtItsLine() {
        assertThat(fixture.file("addUp.lua", MAIN).report(Adder.class))
                .contains("addUp.lua:2: error [file]", "lib/add.lua");
    }

    @Test
    void circularIncludeIsNamed() {
        assertThat(fixture.file("addUp.lua", MAIN)
                        .file("lib/add.lua", "--- @include \"../addUp\"")
                        .report(Adder.class))
                .containsIgnoringCase("circ")
                .contains("lib/add.lua:1");
    }

    @Test
    void scriptOverTheLimitAfterIncludesIsRefused() {
        String half = "--" + "x".repeat(600_000) + "\n";
        assertThat(fixture.file("addUp.lua", half + MAIN)
                        .file("lib/add.lua", half + INCLUDED)
                        .report(Adder.class))
                .contains("1 MiB");
    }
}
