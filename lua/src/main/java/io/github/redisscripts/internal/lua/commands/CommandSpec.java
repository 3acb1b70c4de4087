package io.github.redisscripts.internal.lua.commands;

import java.util.List;
import java.util.Set;

/**
 * One command of Redis.
 *
 * @param name in upper case; a subcommand is {@code XGROUP CREATE}
 * @param variants the forms of the reply. The first form that a call triggers applies, and the last form is the default
 */
public record CommandSpec(
        String name, Set<String> flags, Syntax syntax, List<Variant> variants, List<Constraint> constraints) {

    /**
     * One form of the reply.
     *
     * @param triggers the options or arguments that select it; empty for the usual form
     * @param perArgument whether it is an array with an element for each of the repeated arguments
     */
    record Variant(Set<String> triggers, ReplyType resp2, ReplyType resp3, boolean perArgument) {}

    /** For example {@code HSET key field value [field value ...]}. */
    public String usage() {
        return (name + " " + syntax).strip();
    }

    public boolean writes() {
        return flags.contains("write");
    }

    /** Whether a read-only script is refused this command although it does not write, as with {@code PUBLISH}. */
    public boolean mayReplicate() {
        return flags.contains("replicates");
    }

    /** Whether every version of Redis refuses it in a script. */
    public boolean noScript() {
        return flags.contains("noscript");
    }

    /**
     * Whether the command can block. In a script it never blocks, and before Redis 7.2 most blocking commands are
     * refused in scripts.
     */
    public boolean blocking() {
        return flags.contains("blocking");
    }

    /** Whether the table proves that the command only reads. A subcommand that the table lacks may write. */
    public boolean onlyReads() {
        return !(writes() || mayReplicate() || noScript() || isContainer() || syntax.equals(CommandParser.ANY));
    }

    boolean isContainer() {
        return Commands.hasSubcommands(name);
    }

    int nameWords() {
        return name.contains(" ") ? 2 : 1;
    }

    /** The fewest words of a call, including the command's name. */
    int minimumWords() {
        return nameWords() + syntax.minimum();
    }

    boolean hasFixedLength() {
        return syntax.hasFixedLength();
    }

    @Override
    public String toString() {
        return name;
    }
}
