package io.github.redisscripts.lua;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** The {@code #!lua flags=...} line, which Redis reads and Lua never sees. */
final class Shebang {

    private static final String FLAGS = "flags=";

    private Shebang() {}

    /** Where the Lua starts. */
    static int length(Source source) {
        return source.code().startsWith("#!") ? source.endOfLine(0) : 0;
    }

    /** Null without the line. Which flags exist depends on the server, so the server judges them. */
    static @Nullable List<String> flags(Source source) throws InvalidLuaException {
        int length = length(source);
        if (length == 0) {
            return null;
        }
        String[] words = StringUtils.tokenizeToStringArray(source.code().substring(0, length), " \t");
        if (!words[0].equals("#!lua")) {
            throw source.syntaxError(0, length, "Redis runs only #!lua. Write that, or remove the line.");
        }
        if (length == source.code().length()) {
            throw source.syntaxError(0, length, "No script follows the #!lua line. Add one.");
        }
        List<String> flags = new ArrayList<>();
        for (int i = 1; i < words.length; i++) {
            if (!words[i].startsWith(FLAGS)) {
                throw source.syntaxError(
                        0,
                        length,
                        "A script's #!lua line takes only flags=a,b. Remove " + Bytes.toText(words[i]) + ".");
            }
            flags.addAll(List.of(StringUtils.tokenizeToStringArray(words[i].substring(FLAGS.length()), ",")));
        }
        return List.copyOf(flags);
    }
}
