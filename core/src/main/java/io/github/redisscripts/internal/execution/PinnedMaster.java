package io.github.redisscripts.internal.execution;

import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.protocol.Hello;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.client.settings.Address;
import io.github.redisscripts.internal.client.timing.WaitQueue;
import io.github.redisscripts.internal.client.topology.Router;
import org.jspecify.annotations.Nullable;

/**
 * The master to which one proxy of {@code onEachMaster} sends its calls without keys. Redis redirects no such call, and
 * a cursor means nothing to another process. So the server is asked who it is before each call, or each pipeline.
 */
public final class PinnedMaster {

    private static final NotSent ASKING = NotSent.preparing("Redis had not said whether it is still the master");

    private final Address address;
    private final WaitQueue.Signal answered;
    private boolean asking;
    private boolean replaced;
    private @Nullable String runId;
    private @Nullable NodeConnection confirmedOn;
    private long confirmedAt;

    PinnedMaster(Address address, WaitQueue waiting) {
        this.address = address;
        this.answered = waiting.newSignal();
    }

    public Address address() {
        return address;
    }

    /**
     * Why a call must not be sent on this connection, or null.
     *
     * @param started when the call began, by {@code System.nanoTime()}. Only a question that was asked after that time
     *     counts
     */
    synchronized @Nullable NotSent obstacle(NodeConnection connection, long started) {
        if (replaced) {
            return Router.NO_LONGER_MASTER;
        }
        if (connection.equals(confirmedOn) && confirmedAt - started >= 0) {
            return null;
        }
        if (!asking) {
            asking = true;
            long now = System.nanoTime();
            connection
                    .ask("HELLO")
                    .result()
                    .thenAcceptBoth(connection.ask("INFO", "server").result(), (hello, info) -> {
                        learn(connection, now, Hello.of(hello), info);
                        answered.fire();
                    });
        }
        return ASKING.until(answered);
    }

    private synchronized void learn(NodeConnection connection, long askedAt, Hello hello, Result info) {
        asking = false;
        if (info instanceof Result.Lost || info instanceof NotSent) {
            return;
        }
        // Where the ACL denies INFO, only the role is known.
        String current = info instanceof Result.Value server ? server.infoField("run_id") : null;
        replaced = hello.saysReplica() || (runId != null && current != null && !runId.equals(current));
        runId = runId != null ? runId : current;
        confirmedOn = connection;
        confirmedAt = askedAt;
    }
}
