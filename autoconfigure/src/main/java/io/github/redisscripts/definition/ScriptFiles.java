package io.github.redisscripts.definition;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.contract.ContractReader;
import io.github.redisscripts.contract.ScriptLocation;
import io.github.redisscripts.lua.InvalidLuaException;
import io.github.redisscripts.lua.LuaScript;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;
import org.springframework.core.io.ResourceLoader;
import org.springframework.util.ResourceUtils;
import org.springframework.util.StringUtils;

/** Finds and reads the Lua of each method; a file that several methods share is read once. */
public final class ScriptFiles {

    private final ResourceLoader resources;
    private final String root;
    private final Map<String, LuaScript> read = new HashMap<>();

    public ScriptFiles(ResourceLoader resources, String root) {
        this.resources = resources;
        this.root = asFolder(root);
    }

    /** The files of an interface's scripts, with their includes. It skips a script that cannot be read. */
    public List<Resource> allOf(Class<?> type) {
        ProblemReport ignored = new ProblemReport();
        if (!ContractReader.checkInterface(type, problem -> {})) {
            return List.of();
        }
        return ContractReader.scriptMethods(type).stream()
                .flatMap(method -> Stream.ofNullable(of(type, method, ignored)))
                .flatMap(script -> script.files().stream())
                .toList();
    }

    /** The method's script, or null after reporting why there is none. */
    @Nullable LuaScript of(Class<?> type, Method declared, ProblemReport report) {
        String method = ContractReader.nameOf(type, declared);
        ScriptLocation location = ContractReader.locationOf(type, declared);
        try {
            if (location.source().isEmpty()) {
                String path = find(method, location, report);
                return path != null ? file(path) : null;
            }
            Resource source = new InlineScript(
                    location.source(), include -> resources.getResource(inFolder(location.folder(), include)));
            return LuaScript.read(source, InlineScript.NAME);
        } catch (InvalidLuaException ex) {
            report.error(ex.rule(), method, ex.location(), requireNonNull(ex.getMessage()));
            return null;
        }
    }

    private LuaScript file(String path) throws InvalidLuaException {
        LuaScript script = read.get(path);
        if (script == null) {
            script = LuaScript.read(resources.getResource(path), path.replaceFirst("^classpath:/?", ""));
            read.put(path, script);
        }
        return script;
    }

    private @Nullable String find(String method, ScriptLocation location, ProblemReport report) {
        List<String> tried = candidates(location);
        List<String> found = tried.stream()
                .filter(path -> resources.getResource(path).exists())
                .toList();
        if (found.size() == 1) {
            return found.get(0);
        }
        report.error(
                "file",
                method,
                null,
                found.isEmpty()
                        ? "No script was found. Tried " + String.join(", ", tried) + "."
                        : "Several scripts were found: " + String.join(", ", found)
                                + ". Keep one, or name it with @Script.");
        return null;
    }

    private List<String> candidates(ScriptLocation location) {
        String file = location.file();
        if (isAbsolute(file)) {
            return List.of(withExtension(file));
        }
        String method = location.methodName();
        String words = method.replaceAll("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ")
                .toLowerCase(Locale.ROOT);
        return (file.isEmpty() ? Stream.of(method, words.replace(' ', '_'), words.replace(' ', '-')) : Stream.of(file))
                .map(name -> inFolder(location.folder(), withExtension(name)))
                .distinct()
                .toList();
    }

    private String inFolder(String folder, String file) {
        String base = isAbsolute(folder) ? asFolder(folder) : root;
        String relative = isAbsolute(folder) ? file : folder + "/" + file;
        return StringUtils.cleanPath(base + relative.replaceAll("^/+|/+(?=/)", ""));
    }

    private static boolean isAbsolute(String path) {
        return path.startsWith(ResourceUtils.CLASSPATH_URL_PREFIX) || path.startsWith(ResourceUtils.FILE_URL_PREFIX);
    }

    private static String asFolder(String path) {
        return path.isEmpty() || path.endsWith("/") || path.endsWith(":") ? path : path + "/";
    }

    private static String withExtension(String name) {
        return name.endsWith(".lua") ? name : name + ".lua";
    }
}
