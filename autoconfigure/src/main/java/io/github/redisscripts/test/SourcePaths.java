package io.github.redisscripts.test;

import io.github.redisscripts.lua.LuaScript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.util.ResourceUtils;
import org.springframework.util.function.ThrowingFunction;

/** Finds a script's files among the project's sources, where a coverage tool or an editor will look for them. */
final class SourcePaths {

    private final LuaScript script;
    private final Resource first;
    private final boolean inline;
    private final Map<String, String> found = new HashMap<>();

    SourcePaths(LuaScript script) {
        this.script = script;
        this.first = script.files().get(0);
        this.inline = first instanceof ByteArrayResource;
    }

    /** The path of the file that messages call {@code name}, or null for Lua that stands in an annotation. */
    @Nullable String of(String name) {
        return inline && name.equals(script.name())
                ? null
                : found.computeIfAbsent(name, ThrowingFunction.of(this::find));
    }

    private String find(String name) throws IOException {
        // What an annotation includes is named by its path from the interface's folder.
        String location = inline ? locationOf(first.createRelative(name)) : name;
        if (location.startsWith(ResourceUtils.FILE_URL_PREFIX)) {
            return absolute(ResourceUtils.getFile(location).toPath());
        }
        // Maven and Gradle both run tests in the module's folder. A URL has no file there.
        return Stream.of("src/test/resources", "src/main/resources")
                .filter(folder -> !location.contains(":"))
                .map(folder -> Path.of(folder, location))
                .filter(Files::exists)
                .findFirst()
                .map(SourcePaths::absolute)
                .orElse(location);
    }

    private static String locationOf(Resource file) throws IOException {
        return file instanceof ClassPathResource resource
                ? resource.getPath()
                : file.getURL().toString();
    }

    private static String absolute(Path file) {
        return file.toAbsolutePath().normalize().toString();
    }
}
