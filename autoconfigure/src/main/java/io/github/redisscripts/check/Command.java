package io.github.redisscripts.check;

import java.util.List;

/**
 * What a server says of one of its commands.
 *
 * @param name in upper case; a subcommand is {@code XGROUP CREATE}
 */
record Command(String name, boolean writes, List<Keys> keys) {

    /** Where some of a command's keys stand. The command's name is at position 0. */
    sealed interface Keys {}

    /** Every {@code step}th position from {@code first} to {@code last}, which counts from the end when negative. */
    record Range(int first, int last, int step) implements Keys {}

    /** The number at {@code position} says how many keys follow it. */
    record Counted(int position) implements Keys {}

    /** The first half of what follows {@code word}, or the one argument after it. It stands at {@code from} or later. */
    record After(String word, int from, boolean half) implements Keys {}
}
