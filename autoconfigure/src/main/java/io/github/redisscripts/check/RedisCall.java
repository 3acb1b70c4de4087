package io.github.redisscripts.check;

import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A {@code redis.call} or {@code redis.pcall}.
 *
 * @param name the command in upper case; empty when it is computed
 * @param command null when the table has no such command
 */
record RedisCall(Node node, String name, @Nullable Command command) {

    static List<RedisCall> in(LuaScript script) {
        List<RedisCall> calls = new ArrayList<>();
        for (Node node : script.all(Kind.CALL)) {
            RedisCall call = of(node);
            if (call != null && node.isReachable()) {
                calls.add(call);
            }
        }
        return calls;
    }

    static @Nullable RedisCall of(Node node) {
        if (node.size() < 2 || !node.callsCommand()) {
            return null;
        }
        String name = word(node, 0);
        Command command = name.contains(" ") ? null : Commands.find(name);
        if (command != null && command.keys().isEmpty()) {
            Command subcommand = Commands.find(name + " " + word(node, 1));
            command = subcommand != null ? subcommand : command;
        }
        return new RedisCall(node, command != null ? command.name() : name, command);
    }

    private static String word(Node call, int position) {
        String word = position + 1 < call.size() ? call.child(position + 1).string() : null;
        return word == null ? "" : word.toUpperCase(Locale.ROOT);
    }

    /** The constant string at a position, in upper case, or empty. The command's name is at 0. */
    String word(int position) {
        return word(node, position);
    }

    Node argument(int position) {
        return node.child(position + 1);
    }

    /** How many arguments are written, with the command's name. */
    int size() {
        return node.size() - 1;
    }

    /** Whether the last argument may stand for more, as {@code unpack(t)} does. */
    boolean isOpen() {
        return argument(size() - 1).mayExpand();
    }

    boolean writes() {
        return command != null && command.writes();
    }

    /** The arguments that are certainly keys. */
    List<Node> keys() {
        List<Node> keys = new ArrayList<>();
        for (Command.Keys where : command == null ? List.<Command.Keys>of() : command.keys()) {
            if (where instanceof Command.Range range) {
                add(range.first(), range.last() < 0 ? size() + range.last() : range.last(), range.step(), keys);
            } else if (where instanceof Command.Counted counted && counted.position() < size()) {
                add(counted.position() + 1, counted.position() + count(counted.position()), 1, keys);
            } else if (where instanceof Command.After after) {
                int word = after.from();
                while (word < size() && !word(word).equals(after.word())) {
                    word++;
                }
                add(word + 1, word + (after.half() ? (size() - word - 1) / 2 : 1), 1, keys);
            }
        }
        return keys;
    }

    private int count(int position) {
        Double number = argument(position).number();
        if (number != null) {
            return (int) Math.min(number, size());
        }
        return word(position).matches("\\d{1,3}") ? Integer.parseInt(word(position)) : 0;
    }

    private void add(int first, int last, int step, List<Node> keys) {
        for (int position = first; position <= last && position < size(); position += step) {
            keys.add(argument(position));
        }
    }

    /** Whether an argument is certainly no key, which only a command with fixed key positions can show. */
    boolean takesAsValue(Node argument) {
        return command != null
                && command.keys().size() == 1
                && command.keys().get(0) instanceof Command.Range range
                && (range.last() > 0 || !isOpen())
                && !keys().contains(argument);
    }
}
