package io.github.redisscripts.internal.client.node;

/**
 * One of a node's connections. Commands that could hold others up, or break their connection, get a lane of their own.
 * It is opened on first use.
 *
 * @param serial whether a command is written only once the one before it has been answered
 * @param replicaReads whether it leads to a replica that was chosen for reads
 */
public record Lane(String name, boolean serial, boolean replicaReads) {

    /** The connection that ordinary calls share. */
    public static final Lane SHARED = new Lane("shared", false);

    public Lane(String name, boolean serial) {
        this(name, serial, false);
    }

    public Lane onReplica() {
        return new Lane(name, serial, true);
    }

    /**
     * The lane for a call whose replies were lost this often. The call itself may break the connection, with a reply
     * that is too large. So its first retry shares a connection only with other retries, and each later retry is alone
     * in flight.
     */
    public Lane afterLosses(int losses) {
        return losses == 0 ? this : new Lane(name + ", repeats", losses > 1);
    }
}
