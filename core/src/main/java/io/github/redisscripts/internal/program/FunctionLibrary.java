package io.github.redisscripts.internal.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Wraps a script as a library of one function, named for the application and the content. A char is a byte. */
record FunctionLibrary(String name, String source) {

    /** The script starts on the line that registers it, so only the {@code #!lua} line shifts the line numbers. */
    static final int HEADER_LINES = 1;

    /** @param declared the flags of the script's {@code #!lua} line; null when it has none */
    static FunctionLibrary of(Chunk script, @Nullable List<String> declared, Program.AsFunction function) {
        // A script without a #!lua line may reach keys in other slots of its node; so may its function.
        Set<String> flags = new LinkedHashSet<>(declared != null ? declared : List.of("allow-cross-slot-keys"));
        if (function.readOnly()) {
            flags.add("no-writes");
        }
        String body = "flags = {" + flags.stream().map(flag -> "'" + flag + "'").collect(Collectors.joining(", "))
                + "}, callback = " + script.functionHeader("KEYS, ARGV")
                + script.withReplicateCommands().code() + "\nend}";
        String name = prefixOf(function.application()) + identifier(function.label()) + "_"
                + Program.sha1(body.getBytes(ISO_8859_1)).substring(0, 16);
        String source = "#!lua name=" + name + "\nredis.register_function{function_name = '" + name + "', " + body;
        return new FunctionLibrary(name, source);
    }

    // The hash keeps "shop" from claiming the libraries of "shop-eu".
    static String prefixOf(String application) {
        return identifier(application) + "_"
                + Program.sha1(application.getBytes(UTF_8)).substring(0, 6) + "_";
    }

    private static String identifier(String text) {
        return text.replaceAll("[^A-Za-z0-9]", "_");
    }
}
