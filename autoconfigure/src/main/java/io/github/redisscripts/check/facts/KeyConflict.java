package io.github.redisscripts.check.facts;

import io.github.redisscripts.lua.Expression;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * One key that two commands take for different types.
 *
 * @param firstKey the key in the earlier command
 * @param key the key in the later one
 */
public record KeyConflict(CommandRun first, Expression firstKey, CommandRun second, Expression key) {
    /** With one of these, the script changes the key's type or is prepared for any. */
    private static final Set<String> CHANGE_TYPE = Set.of("TYPE", "DEL", "UNLINK", "RENAME", "RENAMENX", "GETDEL");

    private record Use(CommandRun run, Expression key) {}

    /** At most one for each key. */
    public static List<KeyConflict> among(List<CommandRun> runs) {
        List<KeyConflict> conflicts = new ArrayList<>();
        Map<Object, Use> firstUses = new HashMap<>();
        Set<Object> settled = new HashSet<>();
        for (CommandRun run : runs) {
            for (Expression key : run.types().of(run.call().node()).isNever()
                    ? List.<Expression>of()
                    : run.call().keys()) {
                Object identity = Identity.certain(key, run.types());
                if (CHANGE_TYPE.contains(run.call().name()) || run.call().mayFail()) {
                    settled.add(identity);
                }
                String type = run.call().typeOfKey(key);
                Use first = type == null || settled.contains(identity)
                        ? null
                        : firstUses.putIfAbsent(identity, new Use(run, key));
                if (first != null
                        && !Objects.equals(type, first.run().call().typeOfKey(first.key()))
                        && first.run().runsWith(run)) {
                    settled.add(identity);
                    conflicts.add(new KeyConflict(first.run(), first.key(), run, key));
                }
            }
        }
        return conflicts;
    }
}
