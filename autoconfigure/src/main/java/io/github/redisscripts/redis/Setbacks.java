package io.github.redisscripts.redis;

import org.jspecify.annotations.Nullable;

/** What has gone wrong for a call so far. Its timeout reads the volatile fields from another thread. */
final class Setbacks {

    /** A reply was lost. */
    volatile boolean mayHaveRun;

    /** The latest, for the message of a timeout. */
    volatile @Nullable String obstacle;

    @Nullable Redirect redirect;

    /** The latest {@code FUNCTION LOAD}. */
    @Nullable PlainCommand load;

    /** A call that has waited for a node waits on through its LOADING or CLUSTERDOWN. */
    boolean ridingOutFault;

    int misses;
    int hops;

    void noteFault(String reason) {
        obstacle = reason;
        redirect = null;
        ridingOutFault = true;
    }
}
