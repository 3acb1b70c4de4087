package io.github.redisscripts.internal.client.topology;

import static io.github.redisscripts.internal.client.protocol.Result.Value.textOf;
import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.client.connection.Dialer;
import io.github.redisscripts.internal.client.node.Node;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Result.NotSent;
import io.github.redisscripts.internal.client.settings.Address;
import io.github.redisscripts.internal.client.settings.Layout;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A master and its replicas without Sentinel. The servers themselves say which is which. */
final class ReplicaTopology extends Topology {

    private static final Pattern LISTED_REPLICA = Pattern.compile("(?m)^slave[0-9]+:ip=([^,]+),port=([0-9]+)");

    /** Each server's last reported role: true for a master. */
    private final Map<Address, Boolean> roles = new LinkedHashMap<>();

    private boolean settled;

    ReplicaTopology(Dialer dialer) {
        super(dialer);
    }

    @Override
    CompletableFuture<@Nullable NotSent> refresh() {
        List<CompletableFuture<@Nullable NotSent>> answers = settings.layout() instanceof Layout.ListedReplicas listed
                ? listed.addresses().stream().map(this::askForRole).toList()
                : List.of(askForReplication(((Layout.DiscoveredReplicas) settings.layout()).seed()));
        return TopologyQueries.settling(answers, TopologyQueries.MOMENT, this::settle);
    }

    private CompletableFuture<@Nullable NotSent> askForRole(Address address) {
        Consumer<Result.Value> learnRole =
                role -> learn(Map.of(address, textOf(role.elements().get(0)).equals("master")), false);
        return queries.ask(nodeToAsk(address), learnRole, "ROLE").whenComplete((failure, ex) -> {
            if (failure != null) {
                forgetMaster(address);
            }
        });
    }

    private CompletableFuture<@Nullable NotSent> askForReplication(Address seed) {
        return queries.ask(nodeToAsk(seed), info -> learn(rolesIn(info, seed), true), "INFO", "replication");
    }

    private static Map<Address, Boolean> rolesIn(Result.Value info, Address asked) {
        Map<Address, Boolean> found = new LinkedHashMap<>();
        String masterHost = info.infoField("master_host");
        found.put(asked, masterHost == null);
        if (masterHost != null) {
            found.put(new Address(masterHost, Integer.parseInt(requireNonNull(info.infoField("master_port")))), true);
        }
        LISTED_REPLICA
                .matcher(info.text())
                .results()
                .forEach(
                        replica -> found.put(new Address(replica.group(1), Integer.parseInt(replica.group(2))), false));
        return found;
    }

    /**
     * Uses the master's connection unless it has failed, because its handshake refuses a server that has been demoted.
     */
    private Node nodeToAsk(Address address) {
        Shard current = shard;
        return nodes.node(
                address,
                current != null
                        && current.master().address().equals(address)
                        && !current.master().shared().hasFailed());
    }

    private synchronized void learn(Map<Address, Boolean> found, boolean complete) {
        if (complete) {
            roles.clear();
        }
        roles.putAll(found);
        publish();
    }

    private synchronized void forgetMaster(Address address) {
        roles.remove(address, true);
        publish();
    }

    private synchronized @Nullable NotSent settle() {
        settled = true;
        publish();
        return shard == null ? dialer.failure("none of the servers is a master", null) : null;
    }

    private void publish() {
        Shard old = shard;
        // If two nodes claim to be the master, keep the node that is in use.
        Address master = old != null && roles.getOrDefault(old.master().address(), false)
                ? old.master().address()
                : roles.keySet().stream().filter(roles::get).findFirst().orElse(null);
        if (!settled || master == null) {
            return;
        }
        Shard current = nodes.shard(
                master,
                roles.keySet().stream()
                        .filter(address -> !roles.getOrDefault(address, false))
                        .toList());
        shard = current;
        nodes.retire(
                node -> node != current.master() && !current.replicas().contains(node) && !queries.isWaitingFor(node),
                true);
        announce(old, current);
    }
}
