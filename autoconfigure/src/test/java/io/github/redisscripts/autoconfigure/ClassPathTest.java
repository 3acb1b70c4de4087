package io.github.redisscripts.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.servers.RedisServer;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scripts in several jars, and in a named module. */
@Tag("any-server")
@Tag("spring")
class ClassPathTest {

    @TempDir
    private Path folder;

    @AutoClose
    private final App app = new App().on(RedisServer.shared()).with("redis-scripts.location=classpath:scripts/");

    @RedisScript
    interface Locks {
        long release();

        @Script(source = "--- @include \"shared\"\nreturn answer")
        long inline();
    }

    private URLClassLoader useJars(Map<String, String> first, Map<String, String> second) throws IOException {
        List<URL> jars = new ArrayList<>();
        for (Map<String, String> files : List.of(first, second)) {
            Path jar = folder.resolve(jars.isEmpty() ? "locks.jar" : "seats.jar");
            try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
                for (Map.Entry<String, String> file : files.entrySet()) {
                    out.putNextEntry(new JarEntry("scripts/" + file.getKey() + ".lua"));
                    out.write(file.getValue().getBytes(UTF_8));
                }
            }
            jars.add(jar.toUri().toURL());
        }
        URLClassLoader loader =
                new URLClassLoader(jars.toArray(URL[]::new), getClass().getClassLoader());
        app.context().setClassLoader(loader);
        return loader;
    }

    @Test
    void differentScriptsOrIncludesOfOneNameStopStartup() throws IOException {
        try (URLClassLoader unused = useJars(
                Map.of("release", "return 1", "shared", "local answer = 1"),
                Map.of("release", "return 2", "shared", "local answer = 2"))) {
            assertThat(app.report(Locks.class))
                    .contains(
                            "locks.jar!/scripts/release.lua and ",
                            "seats.jar!/scripts/release.lua",
                            "locks.jar!/scripts/shared.lua and ",
                            "seats.jar!/scripts/shared.lua",
                            "a folder of its own");
        }
    }

    @Test
    void copiesThatDifferOnlyInHowTheyWereSavedAreOne() throws IOException {
        try (URLClassLoader unused = useJars(
                Map.of("release", "-- é\nreturn 1\n", "shared", "local answer = 1"),
                Map.of("release", "\uFEFF-- é\r\nreturn 1\r\n", "shared", "local answer = 1"))) {
            assertThat(app.start(Locks.class).release()).isOne();
        }
    }

    @Test
    void namedModuleIsToldToOpenItsScripts() throws Exception {
        Path classes = Files.createDirectories(folder.resolve("shop/scripts")).getParent();
        Files.writeString(classes.resolve("scripts/release.lua"), "return 1");
        Path module = Files.writeString(folder.resolve("module-info.java"), "module shop { opens shop; }");
        Path source = Files.writeString(
                folder.resolve("Locks.java"),
                "package shop; @io.github.redisscripts.RedisScript public interface Locks { long release(); }");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "--add-reads",
                                "shop=ALL-UNNAMED",
                                "-d",
                                classes.toString(),
                                module.toString(),
                                source.toString()))
                .isZero();
        ModuleLayer boot = ModuleLayer.boot();
        ClassLoader loader = boot.defineModulesWithOneLoader(
                        boot.configuration().resolve(ModuleFinder.of(classes), ModuleFinder.of(), Set.of("shop")),
                        getClass().getClassLoader())
                .findLoader("shop");
        app.context().setClassLoader(loader);

        assertThat(app.report(loader.loadClass("shop.Locks")))
                .contains("The module shop hides its scripts. Add to its module-info.java: opens scripts;");
    }
}
