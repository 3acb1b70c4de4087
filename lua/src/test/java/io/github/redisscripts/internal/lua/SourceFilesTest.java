package io.github.redisscripts.internal.lua;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.InputStreamResource;
import org.springframework.core.io.Resource;

@Tag("compiler")
class SourceFilesTest {

    @TempDir
    Path folder;

    private void write(String name, String code) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), code);
    }

    private LuaScript read() throws InvalidLuaException {
        return LuaScript.read(new FileSystemResource(folder.resolve("main.lua")), "scripts/main.lua");
    }

    private InvalidLuaException refusal() {
        return catchThrowableOfType(InvalidLuaException.class, this::read);
    }

    private static String sent(LuaScript script) {
        return new String(Lua.rewrite(script, Map.of(), Map.of()), UTF_8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void lineEndsAndByteOrderMarksChangeNothing(String end) throws Exception {
        write("main.lua", "\uFEFF#!lua\n--- @include 'lib'\n\nreturn [[a\nb]]\n".replace("\n", end));
        write("lib.lua", "\uFEFFlocal a = 1 -- 库存\n".replace("\n", end));

        assertThat(sent(read())).isEqualTo("#!lua\n--- @include 'lib'\nlocal a = 1 -- 库存\n\nreturn [[a\nb]]\n");
    }

    @Test
    void bytesThatAreNotUtf8AreSentAsTheyAre() throws Exception {
        byte[] code = "-- 扣减库存\nreturn '库存'".getBytes(Charset.forName("GBK"));

        assertThat(Lua.rewrite(Lua.parse(code), Map.of(), Map.of())).isEqualTo(code);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "UTF-16LE", "UTF-16BE", "x-UTF-16LE-BOM"})
    void utf16IsRefused(String charset) throws Exception {
        Files.writeString(folder.resolve("main.lua"), "return 1", Charset.forName(charset));

        assertThat(refusal()).hasMessage("scripts/main.lua is UTF-16, which Redis cannot read. Save it as UTF-8.");
        assertThat(refusal().rule()).isEqualTo("file");
    }

    @Test
    void aFileIsIncludedOnceAndItsLinesKeepTheirOrigin() throws Exception {
        write("main.lua", "--- @include \"lib/a\"\n  --- @include \"lib/../b.lua\"\nreturn a + b");
        write("lib/a.lua", "--- @include \"../b\"\nlocal a = b");
        write("b.lua", "local b = 1");

        LuaScript script = read();

        assertThat(sent(script)).containsOnlyOnce("local b = 1").endsWith("\nreturn a + b");
        assertThat(script.files()).extracting(Resource::getFilename).containsExactly("main.lua", "a.lua", "b.lua");
        assertThat(script.locate(3)).isEqualTo(new SourceLocation("scripts/b.lua", 1, "local b = 1", 0, 0));
        assertThat(script.locate(4)).isEqualTo(new SourceLocation("scripts/lib/a.lua", 2, "local a = b", 0, 0));
        assertThat(script.locate(6)).isEqualTo(new SourceLocation("scripts/main.lua", 3, "return a + b", 0, 0));
        assertThat(script.locate(0)).isNull();
        assertThat(script.locate(7)).isNull();
    }

    @Test
    void includesAreFoundInsideAJar() throws Exception {
        Path jar = folder.resolve("my app.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("scripts/sale/buy.lua"));
            out.write("--- @include '../共用'\nreturn a".getBytes(UTF_8));
            out.putNextEntry(new JarEntry("scripts/共用.lua"));
            out.write("local a = 1".getBytes(UTF_8));
        }
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
            LuaScript script = LuaScript.read(new ClassPathResource("scripts/sale/buy.lua", loader), "sale/buy.lua");

            assertThat(script.locate(2)).isEqualTo(new SourceLocation("共用.lua", 1, "local a = 1", 0, 0));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "return [[\n--- @include 'missing'\n]]",
                "--[==[\n--- @include 'missing'\n]==]",
                "return 1 --- @include 'missing'",
                "-- --- @include 'missing'",
                "--- @included by others"
            })
    void onlyACommentOnALineOfItsOwnIsADirective(String code) throws Exception {
        write("main.lua", code);

        assertThat(sent(read())).isEqualTo(code);
    }

    @Test
    void aMissingFileIsNamed() throws Exception {
        assertThat(refusal()).hasMessage("scripts/main.lua does not exist.");

        write("main.lua", "\n--- @include 'lib/gone'");

        assertThat(refusal()).hasMessageStartingWith("scripts/lib/gone.lua does not exist.");
        assertThat(refusal().location().line()).isEqualTo(2);
    }

    @Test
    void anIncludeWithoutQuotesIsNotSilentlyAComment() throws Exception {
        write("main.lua", "--- @include lib");

        assertThat(refusal()).hasMessageContaining("in quotes");
    }

    @Test
    void aCircleOfIncludesIsSpelledOut() throws Exception {
        write("main.lua", "--- @include 'a'");
        write("a.lua", "--- @include './main'");

        assertThat(refusal()).hasMessageContaining("scripts/main.lua -> scripts/a.lua -> scripts/main.lua");
    }

    @Test
    void includesNestOnly200Deep() throws Exception {
        write("main.lua", "--- @include '1'");
        for (int i = 1; i <= 201; i++) {
            write(i + ".lua", "--- @include '" + (i + 1) + "'");
        }

        assertThat(refusal()).hasMessageContaining("200 deep");
    }

    @Test
    void aSyntaxErrorNamesTheIncludedFile() throws Exception {
        write("main.lua", "--- @include 'a'\nreturn 1 --[[ one ]]");
        write("a.lua", "\n--[[ left open");

        assertThat(refusal().rule()).isEqualTo("syntax");
        assertThat(refusal().location()).isEqualTo(new SourceLocation("scripts/a.lua", 2, "--[[ left open", 0, 4));
    }

    @Test
    void theSizeLimitCountsIncludes() throws Exception {
        write("main.lua", "--- @include 'a'\n" + " ".repeat(600_000));
        write("a.lua", " ".repeat(600_000));

        assertThat(refusal()).hasMessageStartingWith("With scripts/a.lua the script is over 1 MiB.");
    }

    @Test
    void anEndlessFileIsNotReadPastTheLimit() {
        AtomicLong read = new AtomicLong();
        @SuppressWarnings("InputStreamSlowMultibyteRead")
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                read.incrementAndGet();
                return ' ';
            }
        };

        assertThat(catchThrowableOfType(
                        InvalidLuaException.class, () -> LuaScript.read(new InputStreamResource(endless), "big.lua")))
                .hasMessageStartingWith("big.lua is over 1 MiB.");
        assertThat(read).hasValue((1 << 20) + 1);
    }
}
