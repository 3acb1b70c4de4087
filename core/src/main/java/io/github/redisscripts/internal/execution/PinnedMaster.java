package io.github.redisscripts.internal.execution;

import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.protocol.Hello;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.client.settings.Address;
import io.github.redisscripts.internal.client.timing.WaitQueue;
import io.github.redisscripts.internal.client.topology.Router;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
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

    /**
     * One for each master that has keys now.
     *
     * @throws ScriptNotRunException if they cannot be listed
     */
    public static List<PinnedMaster> listAll(ScriptClient client, Duration timeout) {
        Dispatcher dispatcher = client.dispatcher();
        List<Address> masters = new ArrayList<>();
        CompletableFuture<@Nullable NotSent> failure = new CompletableFuture<>();
        CallResult refusal = client.runBatch(() -> {
            dispatcher.transport().refresh().thenAccept(failure::complete);
            if (Deadline.after(timeout.toNanos()).await(failure) && failure.join() == null) {
                masters.addAll(dispatcher.transport().masters());
            }
        });
        if (masters.isEmpty()) {
            NotSent unlisted = requireNonNullElse(
                    failure.getNow(null),
                    NotSent.unavailable("some keys had no master, or Redis did not answer in time"));
            String reason = refusal instanceof CallResult.NotRun notRun ? notRun.reason() : unlisted.reason();
            throw new ScriptNotRunException("The masters could not be listed: " + reason + ".", unlisted.cause());
        }
        return masters.stream()
                .map(master -> new PinnedMaster(master, dispatcher.waiting()))
                .toList();
    }

    public Address address() {
        return address;
    }

    /**
     * Why a call must not be sent on this connection, or null.
     *
     * @param started when the call began, by {@code System.nanoTime()}. Only a later question counts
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
