package io.github.redisscripts.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Wraps a script as a library of one function, named for the application and the content. */
final class FunctionLibrary {

    /** The script starts on the line that registers it, so only the {@code #!lua} line shifts it. */
    static final int HEADER_LINES = 1;

    // Functions lack this call, which scripts written for Redis before 5 start with.
    private static final String SHIM =
            "local redis = setmetatable({replicate_commands = function() return true end}, {__index = redis}); ";

    private final String name;
    private final String body;

    FunctionLibrary(byte[] script, Program.Traits traits, String application, String label) {
        // ISO 8859-1 maps each byte to itself, whatever the file's encoding.
        String code = new String(script, ISO_8859_1);
        List<String> declared = traits.flags();
        // A script without a #!lua line may reach keys in other slots of its node; so may its function.
        Set<String> flags = new LinkedHashSet<>(declared != null ? declared : List.of("allow-cross-slot-keys"));
        if (traits.readOnly()) {
            flags.add("no-writes");
        }
        this.body = "flags = {" + flags.stream().map(flag -> "'" + flag + "'").collect(Collectors.joining(", "))
                + "}, callback = function(KEYS, ARGV, ...) " + (code.contains("replicate_commands") ? SHIM : "")
                + (declared != null ? code.replaceFirst("[^\n]*", "") : code) + "\nend}";
        this.name = prefixOf(application) + identifier(label) + "_"
                + Program.sha1(body.getBytes(ISO_8859_1)).substring(0, 16);
    }

    // The hash keeps "shop" from claiming the libraries of "shop-eu".
    static String prefixOf(String application) {
        return identifier(application) + "_"
                + Program.sha1(application.getBytes(UTF_8)).substring(0, 6) + "_";
    }

    String name() {
        return name;
    }

    byte[] source() {
        return ("#!lua name=" + name + "\nredis.register_function{function_name = '" + name + "', " + body)
                .getBytes(ISO_8859_1);
    }

    private static String identifier(String text) {
        return text.replaceAll("[^A-Za-z0-9]", "_");
    }
}
