package io.github.redisscripts.internal.client.connection;

/**
 * How long a server has been seen to be down. Only a failure that was observed makes it older, so it never outlasts the
 * server's return by the pause between two tries.
 */
public final class Outage {

    private boolean ongoing;
    private long since;
    private long lastSeen;

    /** Says that the server did not answer between these times, in nanoseconds. */
    public synchronized void note(long from, long to) {
        if (!ongoing) {
            ongoing = true;
            since = from;
        }
        lastSeen = to;
    }

    public synchronized void end() {
        ongoing = false;
    }

    public synchronized boolean isOngoing() {
        return ongoing;
    }

    /** Zero while the server is up. */
    public synchronized long nanos() {
        return ongoing ? lastSeen - since : 0;
    }
}
