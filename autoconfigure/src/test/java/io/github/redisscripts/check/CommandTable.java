package io.github.redisscripts.check;

import io.github.redisscripts.servers.RedisServer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.util.SafeEncoder;

/** Makes the lines of {@code commands.txt} from the reply to {@code COMMAND}. */
final class CommandTable {

    static final String HEADER = """
            # Generated from the COMMAND reply of Redis %s. To regenerate, with a newer redis-server on PATH:
            #   mvn -pl autoconfigure test -Dtest=CommandTableTest -Dcommands.update=true
            # Name, whether it writes, and where its keys stand:
            #   range:first:last:step  counted:position  after:from:word  half:from:word
            """;

    private CommandTable() {}

    /** Each command's line, by its name. Before Redis 7 a line has no subcommands and no keys. */
    static Map<String, String> of(RedisServer server) {
        Map<String, String> lines = new TreeMap<>();
        add(SafeEncoder.encodeObject(server.ask(redis -> redis.sendCommand(Protocol.Command.COMMAND))), lines);
        return lines;
    }

    private static void add(Object commands, Map<String, String> lines) {
        for (Object entry : (List<?>) commands) {
            List<?> command = (List<?>) entry;
            String name = command.get(0).toString().toUpperCase(Locale.ROOT);
            StringBuilder line = new StringBuilder(name);
            line.append(((List<?>) command.get(2)).contains("write") ? " write" : " -");
            if (command.size() > 9) {
                for (Object specification : (List<?>) command.get(8)) {
                    line.append(keys(map(specification)));
                }
                add(command.get(9), lines);
            }
            lines.put(name, line.toString());
        }
    }

    // A position that fits none of the four forms is left out: the rules then know of one key fewer.
    private static String keys(Map<Object, Object> specification) {
        Map<Object, Object> begin = map(map(specification.get("begin_search")).get("spec"));
        Map<Object, Object> find = map(map(specification.get("find_keys")).get("spec"));
        if (((List<?>) specification.get("flags")).contains("not_key")) {
            return "";
        }
        if (begin.get("index") instanceof Long first) {
            if (find.get("lastkey") instanceof Long last && find.get("limit").equals(0L)) {
                return " range:" + first + ":" + (last < 0 ? last : first + last) + ":" + find.get("keystep");
            }
            if (find.equals(Map.of("keynumidx", 0L, "firstkey", 1L, "keystep", 1L))) {
                return " counted:" + first;
            }
        }
        if (begin.get("startfrom") instanceof Long from && from > 0) {
            if (find.equals(Map.of("lastkey", 0L, "keystep", 1L, "limit", 0L))) {
                return " after:" + from + ":" + begin.get("keyword");
            }
            if (find.equals(Map.of("lastkey", -1L, "keystep", 1L, "limit", 2L))) {
                return " half:" + from + ":" + begin.get("keyword");
            }
        }
        return "";
    }

    private static Map<Object, Object> map(Object pairs) {
        List<?> list = (List<?>) pairs;
        Map<Object, Object> map = new HashMap<>();
        for (int i = 0; i < list.size(); i += 2) {
            map.put(list.get(i), list.get(i + 1));
        }
        return map;
    }
}
