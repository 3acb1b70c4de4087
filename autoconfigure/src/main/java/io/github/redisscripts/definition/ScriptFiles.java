package io.github.redisscripts.definition;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.contract.MethodContract;
import io.github.redisscripts.lua.InvalidLuaException;
import io.github.redisscripts.lua.LuaScript;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ResourceLoader;
import org.springframework.util.ResourceUtils;
import org.springframework.util.StringUtils;

/** Finds and reads the Lua file of each method; a file that several methods share is read once. */
final class ScriptFiles {

    private final ResourceLoader resources;
    private final String location;
    private final Map<String, LuaScript> read = new HashMap<>();

    ScriptFiles(ResourceLoader resources, String location) {
        this.resources = resources;
        this.location =
                location.isEmpty() || location.endsWith("/") || location.endsWith(":") ? location : location + "/";
    }

    /** The method's script, or null after reporting why there is none. */
    @Nullable LuaScript of(MethodContract contract, Report report) {
        List<String> tried = candidates(contract);
        List<String> found = tried.stream()
                .filter(path -> resources.getResource(path).exists())
                .toList();
        if (found.size() != 1) {
            report.error(
                    "file",
                    contract.name(),
                    null,
                    found.isEmpty()
                            ? "No script was found. Tried " + String.join(", ", tried) + "."
                            : "Several scripts were found: " + String.join(", ", found)
                                    + ". Keep one, or name it with @Script.");
            return null;
        }
        String path = found.get(0);
        try {
            LuaScript script = read.get(path);
            if (script == null) {
                script = LuaScript.read(resources.getResource(path), path.replaceFirst("^classpath:/?", ""));
                read.put(path, script);
            }
            return script;
        } catch (InvalidLuaException ex) {
            report.error(ex.rule(), contract.name(), ex.location(), requireNonNull(ex.getMessage()));
            return null;
        }
    }

    private List<String> candidates(MethodContract contract) {
        String file = contract.file();
        if (file.startsWith(ResourceUtils.CLASSPATH_URL_PREFIX) || file.startsWith(ResourceUtils.FILE_URL_PREFIX)) {
            return List.of(withExtension(file));
        }
        String method = contract.method().getName();
        String words = method.replaceAll("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ")
                .toLowerCase(Locale.ROOT);
        return (file.isEmpty() ? Stream.of(method, words.replace(' ', '_'), words.replace(' ', '-')) : Stream.of(file))
                .map(name -> location + (contract.folder() + "/" + withExtension(name)).replaceAll("^/+|/+(?=/)", ""))
                .map(StringUtils::cleanPath)
                .distinct()
                .toList();
    }

    private static String withExtension(String name) {
        return name.endsWith(".lua") ? name : name + ".lua";
    }
}
