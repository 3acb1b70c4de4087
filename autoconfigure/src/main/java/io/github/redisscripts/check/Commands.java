package io.github.redisscripts.check;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;

/** The commands of Redis, from {@code commands.txt}. A server may have more. */
final class Commands {

    private static final Map<String, Command> BY_NAME = read();

    private Commands() {}

    static @Nullable Command find(String name) {
        return BY_NAME.get(name);
    }

    static Set<String> names() {
        return BY_NAME.keySet();
    }

    private static Map<String, Command> read() {
        String table;
        try {
            table = new ClassPathResource("commands.txt", Commands.class).getContentAsString(US_ASCII);
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
        Map<String, Command> commands = new LinkedHashMap<>();
        for (String line : table.split("\n", -1)) {
            if (!line.isEmpty() && !line.startsWith("#")) {
                String[] fields = line.split(" ", -1);
                List<Command.Keys> keys = new ArrayList<>();
                for (int i = 2; i < fields.length; i++) {
                    keys.add(keys(fields[i].split(":", -1)));
                }
                String name = fields[0].replace('|', ' ');
                commands.put(name, new Command(name, fields[1].equals("write"), List.copyOf(keys)));
            }
        }
        return Collections.unmodifiableMap(commands);
    }

    private static Command.Keys keys(String[] parts) {
        int position = Integer.parseInt(parts[1]);
        return switch (parts[0]) {
            case "range" -> new Command.Range(position, Integer.parseInt(parts[2]), Integer.parseInt(parts[3]));
            case "counted" -> new Command.Counted(position);
            case "after", "half" -> new Command.After(parts[2], position, parts[0].equals("half"));
            default -> throw new IllegalStateException("Unknown key position in commands.txt: " + parts[0]);
        };
    }
}
