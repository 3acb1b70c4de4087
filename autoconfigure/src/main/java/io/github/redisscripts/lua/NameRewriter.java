package io.github.redisscripts.lua;

import java.util.List;
import java.util.Map;

/** Turns {@code KEYS.stock} into {@code KEYS[1]}, and keeps every line where it is. */
final class NameRewriter {

    private NameRewriter() {}

    static String rewrite(
            String code, List<Access> accesses, Map<String, Integer> keys, Map<String, Integer> arguments) {
        StringBuilder rewritten = new StringBuilder(code.length());
        int copied = 0;
        for (Access access : accesses) {
            if (access.name() == null || !access.isLiteral() || namesFunction(access.node())) {
                continue;
            }
            Integer position = (access.input() == Input.KEYS ? keys : arguments).get(access.name());
            if (position == null) {
                continue;
            }
            int start = access.node().child(0).end();
            rewritten.append(code, copied, start).append('[').append(position.intValue());
            copied = access.node().end();
            // Inside the brackets, since Lua refuses a line break before the parenthesis of a call.
            for (int i = start; i < copied; i++) {
                if (code.charAt(i) == '\n') {
                    rewritten.append('\n');
                }
            }
            rewritten.append(']');
        }
        return rewritten.append(code, copied, code.length()).toString();
    }

    // The name in "function ARGV.x()" cannot have brackets.
    private static boolean namesFunction(Node index) {
        Node name = index;
        while (name.parent().is(Kind.INDEX)) {
            name = name.parent();
        }
        return name.isAssignedTo() && name.parent().parent().is(Kind.ASSIGNMENT, "function");
    }
}
