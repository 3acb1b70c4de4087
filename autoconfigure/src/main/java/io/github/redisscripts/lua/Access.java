package io.github.redisscripts.lua;

import org.jspecify.annotations.Nullable;

/**
 * An entry of {@code KEYS} or {@code ARGV}, as in {@code ARGV[1]}, {@code ARGV.user} or {@code ARGV[i]}.
 *
 * @param position null unless the index is certainly one number
 * @param name null unless the index is certainly one string
 */
public record Access(
        Node node,
        Input input,
        @Nullable Double position,
        @Nullable String name) {

    /** The entry that an expression certainly is, as written or through an alias. */
    public static @Nullable Access of(Node expression) {
        Node origin = expression.origin();
        Input input = origin.is(Kind.INDEX) ? Input.of(origin.child(0)) : null;
        return input == null
                ? null
                : new Access(
                        origin, input, origin.child(1).number(), origin.child(1).string());
    }

    public boolean isComputed() {
        return position == null && name == null;
    }

    /** Whether the table and the index are both spelled out, which is what it takes to turn a name into a position. */
    public boolean isLiteral() {
        return node.child(0).isGlobal(input.name())
                && (node.child(1).is(Kind.STRING) || node.child(1).is(Kind.NUMBER));
    }
}
