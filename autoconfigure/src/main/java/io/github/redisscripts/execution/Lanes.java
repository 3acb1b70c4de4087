package io.github.redisscripts.execution;

import io.github.redisscripts.transport.Lane;
import java.util.List;

/** Chooses the connection for calls, so that one kind of call cannot break or hold up the others. */
final class Lanes {

    /** A server closes the connection on a request that is too large, and all calls in flight on it would be lost. */
    private static final Lane LARGE = new Lane("large requests");

    private Lanes() {}

    static Lane of(Request request) {
        return of(request.operation().replicas(), request.isLarge());
    }

    /** The one lane for calls that must stay in order. */
    static Lane ofAll(List<Request> requests) {
        int replicas = 0;
        boolean large = false;
        for (Request request : requests) {
            replicas = Math.max(replicas, request.operation().replicas());
            large |= request.isLarge();
        }
        return of(replicas, large);
    }

    private static Lane of(int replicas, boolean large) {
        if (replicas > 0) {
            // WAIT blocks its connection.
            return new Lane("waiting for " + replicas);
        }
        return large ? LARGE : Lane.SHARED;
    }
}
