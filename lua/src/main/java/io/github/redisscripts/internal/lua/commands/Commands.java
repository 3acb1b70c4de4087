package io.github.redisscripts.internal.lua.commands;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;

/** The commands of Redis and Valkey, from {@code commands.txt}. A server may have more commands. */
public final class Commands {

    /** The part of each command's line after the names. It is parsed on first use, since scripts use few commands. */
    private static final SortedMap<String, String> DEFINITIONS = new TreeMap<>();

    private static final Map<String, CommandSpec> PARSED = new ConcurrentHashMap<>();

    static {
        Pattern endOfNames = Pattern.compile("[a-z:]");
        for (String line : table().replace("\r", "").replace("\n ", " ").split("\n", -1)) {
            if (!line.isEmpty() && !line.startsWith("#")) {
                // The names end where the flags or the arguments start.
                String names = endOfNames.split(line, 2)[0];
                for (String name : names.split(",", -1)) {
                    DEFINITIONS.put(name.strip(), line.substring(names.length()));
                }
            }
        }
    }

    private Commands() {}

    public static Set<String> names() {
        return Collections.unmodifiableSet(DEFINITIONS.keySet());
    }

    /** Finds a command by its name in upper case, such as {@code GET} or {@code XGROUP CREATE}. */
    public static @Nullable CommandSpec find(String name) {
        String definition = DEFINITIONS.get(name);
        return definition == null ? null : PARSED.computeIfAbsent(name, key -> CommandParser.parse(key, definition));
    }

    /**
     * Reads one call, or returns null when its command is computed or unknown.
     *
     * @param words the command's name and its arguments
     * @param open whether any number of further words may follow, as after {@code unpack(t)}
     */
    public static @Nullable Invocation read(List<Word> words, boolean open) {
        String name = upperCase(words, 0);
        CommandSpec subcommand = hasSubcommands(name) ? find(name + " " + upperCase(words, 1)) : null;
        CommandSpec command = subcommand != null || name.contains(" ") ? subcommand : find(name);
        return command == null ? null : new ArgumentMatcher(command, words, open).match();
    }

    /** Whether the table has this name followed by a word in upper case. */
    static boolean hasSubcommands(String name) {
        return !DEFINITIONS.subMap(name + " A", name + " a").isEmpty();
    }

    private static String upperCase(List<Word> words, int position) {
        return position < words.size() ? words.get(position).upperCase() : "";
    }

    private static String table() {
        try {
            return new ClassPathResource("commands.txt", Commands.class).getContentAsString(US_ASCII);
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
    }
}
