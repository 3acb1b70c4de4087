package io.github.redisscripts.internal.codec.replies;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the value at one place in a reply is read.
 *
 * @param named whether it lies within a table with names, where a boolean and a field named {@code err} are data
 * @param resp3 whether the script has chosen RESP3, in which false is 0 and not absent
 * @param byPosition null in a real call. A trial runs none of the application's code, and notes here the records that
 *     it reads by position
 */
record Reading(boolean named, boolean resp3, @Nullable Set<Decoder> byPosition) {

    /** Stands in a trial for a value that the application's code would build. */
    static final Object UNBUILT = new Object();

    static Reading trial(boolean resp3, Set<Decoder> byPosition) {
        return new Reading(false, resp3, byPosition);
    }

    boolean isTrial() {
        return byPosition != null;
    }

    Reading withinNames() {
        return named ? this : new Reading(true, resp3, byPosition);
    }

    /** What a type other than a boolean gets for a Lua boolean. */
    @Nullable Object numberOf(boolean truth) {
        if (truth) {
            return 1L;
        }
        return resp3 && !named ? (Object) 0L : null;
    }
}
