package io.github.redisscripts.internal.client.topology;

import static io.github.redisscripts.internal.client.protocol.Result.Value.textOf;
import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.client.connection.Dialer;
import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.connection.Server;
import io.github.redisscripts.internal.client.node.Connector;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.client.settings.Address;
import io.github.redisscripts.internal.client.settings.Login;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows what one Sentinel says about the master: listens to its events, and also asks once a second, because events
 * can be lost.
 */
final class SentinelWatch {

    private static final String FAILOVER_BEGINS = "+try-failover";

    private static final List<String> EVENTS = List.of(
            FAILOVER_BEGINS,
            "+promoted-slave",
            "+switch-master",
            "-failover-abort-no-good-slave",
            "-failover-abort-not-elected",
            "-failover-abort-slave-timeout");

    /** A failover counts as running for this long after the Sentinel last said so. */
    private static final long FAILOVER_MEMORY = TimeUnit.SECONDS.toNanos(5);

    private final String masterName;
    private final Dialer dialer;
    private final Connector questions;
    private final Connector events;
    private final Runnable onNews;
    private final AtomicInteger eventCount = new AtomicInteger();
    private final AtomicBoolean subscribing = new AtomicBoolean();
    private CompletableFuture<@Nullable NotSent> poll = CompletableFuture.completedFuture(null);
    private volatile @Nullable NodeConnection subscribed;
    private volatile @Nullable Report report;
    private volatile @Nullable Failover failover;

    SentinelWatch(Address address, Login login, String masterName, Dialer dialer, Runnable onNews) {
        this.masterName = masterName;
        this.dialer = dialer;
        Server server = new Server(address, login, null, dialer.scheduler());
        this.questions = new Connector(dialer, server, Dialer.Purpose.SENTINEL, false, () -> {});
        this.events = new Connector(dialer, server, Dialer.Purpose.SENTINEL, false, () -> {});
        this.onNews = onNews;
    }

    /** The Sentinel's latest answer, or null. */
    @Nullable Report report() {
        return report;
    }

    /** Whether it is replacing this master now. */
    boolean isFailingOver(Address master) {
        Failover running = failover;
        return running != null && running.from.equals(master) && dialer.now() - running.confirmedAt < FAILOVER_MEMORY;
    }

    /**
     * Asks, unless it is still waiting for an answer. The future gives the reason for a failure, and otherwise null.
     */
    synchronized CompletableFuture<@Nullable NotSent> poll() {
        keepSubscribed();
        if (poll.isDone()) {
            int eventsBefore = eventCount.get();
            poll = questions
                    .connected()
                    .thenCompose(route -> route instanceof NodeConnection ready
                            ? ask(ready, eventsBefore)
                            : CompletableFuture.completedFuture((NotSent) route))
                    .exceptionally(ex -> dialer.failure("a Sentinel's reply could not be read", ex));
            poll.thenRunAsync(
                    () -> {
                        if (eventCount.get() != eventsBefore) {
                            poll();
                        }
                    },
                    dialer.scheduler());
        }
        return poll;
    }

    private CompletableFuture<@Nullable NotSent> ask(NodeConnection sentinel, int eventsBefore) {
        // The epoch is read first. Otherwise a failover in between could pair an old address with a new epoch.
        CompletableFuture<Result> state =
                sentinel.ask("SENTINEL", "MASTER", masterName).result();
        CompletableFuture<Result> peers =
                sentinel.ask("SENTINEL", "SENTINELS", masterName).result();
        CompletableFuture<Result> replicas = dialer.settings().readFrom() != null
                ? sentinel.ask("SENTINEL", "REPLICAS", masterName).result()
                : CompletableFuture.completedFuture(new Result.Value(null));
        CompletableFuture<Result> named =
                sentinel.ask("SENTINEL", "GET-MASTER-ADDR-BY-NAME", masterName).result();
        return named.thenApply(answer -> {
            if (!(answer instanceof Result.Value value)) {
                return TopologyQueries.failureOf(answer, "SENTINEL", dialer);
            }
            if (!(value.reply() instanceof List<?> address)) {
                return NotSent.refused("Sentinel knows no master named '" + masterName + "'");
            }
            // The replies come in order, so the others are there.
            Map<String, String> master = fieldsOf(state.join().elements());
            noteState(master, eventsBefore);
            report = new Report(
                    new Address(textOf(address.get(0)), Integer.parseInt(textOf(address.get(1)))),
                    Long.parseLong(master.getOrDefault("config-epoch", "0")),
                    addressesIn(replicas.join()),
                    addressesIn(peers.join()),
                    dialer.now());
            onNews.run();
            return null;
        });
    }

    private synchronized void noteState(Map<String, String> master, int eventsBefore) {
        // An answer from before the latest event would undo it.
        if (!master.isEmpty() && eventCount.get() == eventsBefore) {
            boolean running = master.getOrDefault("flags", "").contains("failover_in_progress");
            failover = running ? new Failover(addressOf(master), dialer.now()) : null;
        }
    }

    private void keepSubscribed() {
        if (!subscribing.compareAndSet(false, true)) {
            return;
        }
        events.connected()
                .thenCompose(route -> {
                    if (!(route instanceof NodeConnection connection)) {
                        return CompletableFuture.completedFuture(null);
                    }
                    if (connection != subscribed) {
                        subscribed = connection;
                        connection.onMessage(message -> noteEvent(textOf(message.get(1)), textOf(message.get(2))));
                        EVENTS.forEach(event -> connection.ask("SUBSCRIBE", event));
                    }
                    // Without a PING, a dead subscription would look like a quiet subscription.
                    return connection.ask("PING").result();
                })
                .whenComplete((pong, ex) -> subscribing.set(false));
    }

    private void noteEvent(String event, String details) {
        List<String> words = List.of(details.split(" ", -1));
        if (!words.contains(masterName)) {
            return;
        }
        synchronized (this) {
            eventCount.incrementAndGet();
            // The details are "master <name> <host> <port>".
            if (event.equals(FAILOVER_BEGINS)) {
                failover = new Failover(new Address(words.get(2), Integer.parseInt(words.get(3))), dialer.now());
            } else if (event.startsWith("-failover-abort")) {
                failover = null;
            }
        }
        onNews.run();
        poll();
    }

    private static List<Address> addressesIn(Result instances) {
        return instances.elements().stream()
                .map(instance -> fieldsOf((List<?>) instance))
                .filter(fields -> !fields.getOrDefault("flags", "").contains("s_down"))
                .map(SentinelWatch::addressOf)
                .toList();
    }

    private static Map<String, String> fieldsOf(List<?> pairs) {
        Map<String, String> fields = new HashMap<>();
        for (int i = 0; i + 1 < pairs.size(); i += 2) {
            fields.put(textOf(pairs.get(i)), textOf(pairs.get(i + 1)));
        }
        return fields;
    }

    private static Address addressOf(Map<String, String> fields) {
        return new Address(requireNonNull(fields.get("ip")), Integer.parseInt(requireNonNull(fields.get("port"))));
    }

    void close() {
        Stream.of(questions, events)
                .forEach(connector -> connector.dispose(connection -> connection.close("the Sentinel is gone")));
    }

    /**
     * What a Sentinel said.
     *
     * @param epoch rises with each failover, so it shows which of two Sentinels has the newer news
     * @param peers the other Sentinels that it knows to be up
     */
    record Report(Address master, long epoch, List<Address> replicas, List<Address> peers, long at) {}

    private record Failover(Address from, long confirmedAt) {}
}
