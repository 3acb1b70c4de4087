package io.github.redisscripts.contract;

import org.jspecify.annotations.Nullable;

/** What a method declares for one position of {@code KEYS} or {@code ARGV}, or for all from there on. */
public sealed interface Entry permits KeySpec, ArgumentSpec {

    /** The declared name, if there is one. Lua cannot use that of a spread. */
    @Nullable String name();

    /** Whether this fills any number of positions. Only the last entry can. */
    boolean spreads();
}
