package io.github.redisscripts.transport;

/** One of a node's connections. Commands that could hold others up get a lane of their own, opened on first use. */
public record Lane(String name) {

    /** The connection that ordinary calls share. */
    public static final Lane SHARED = new Lane("shared");

    /** A connection from a small pool, which is the caller's alone until it {@linkplain NodeConnection#release releases} it. */
    public static final Lane EXCLUSIVE = new Lane("exclusive");

    /** The connection for reads from a replica. */
    static final Lane REPLICA_READS = new Lane("replica reads");
}
