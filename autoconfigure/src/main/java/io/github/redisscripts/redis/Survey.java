package io.github.redisscripts.redis;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.redis.Topology.Node;
import io.lettuce.core.ReadFrom;
import io.lettuce.core.masterreplica.StatefulRedisMasterReplicaConnection;
import io.lettuce.core.models.role.RedisNodeDescription;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.protocol.ProtocolKeyword;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Sends the same commands to each node, all at once, and collects what comes back by a deadline. */
final class Survey {

    private final Connector connector;
    private final Deadline deadline;
    private final List<List<byte[]>> commands;
    private final List<Supplier<Answer>> answers = new ArrayList<>();

    Survey(Connector connector, Deadline deadline, List<List<byte[]>> commands) {
        this.connector = connector;
        this.deadline = deadline;
        this.commands = commands;
    }

    List<Answer> ask(boolean replicasToo, boolean readsFromReplicas) {
        Lease lease;
        try {
            lease = connector.await(deadline);
        } catch (Unreachable ex) {
            return List.of(silence(new Node(connector.address(), true, true, () -> null), ex.reason()));
        }
        try {
            List<Node> connecting = new ArrayList<>(lease.topology().nodes());
            connecting.removeIf(node -> !node.master() && !replicasToo);
            do {
                connecting.removeIf(this::ask);
            } while (!connecting.isEmpty() && deadline.pause());
            connecting.forEach(
                    node -> answers.add(() -> silence(node, Unreachable.late().reason())));
            if (replicasToo && readsFromReplicas) {
                askReplicas();
            }
            List<Answer> all = answers.stream()
                    .map(Supplier::get)
                    .sorted(Comparator.comparing(answer -> answer.node().address()))
                    .toList();
            if (all.stream().anyMatch(answer -> answer.replies().get(0) instanceof Undelivered)) {
                lease.topology().doubt();
                connector.doubt(System.nanoTime());
            }
            return all;
        } finally {
            lease.release();
        }
    }

    /** Says whether the node is dealt with, which it is not while it connects. */
    private boolean ask(Node node) {
        try {
            Link link = node.link().get();
            if (link == null) {
                return false;
            }
            if (link.isReady(null)) {
                send(node, link, PlainCommand.TO_MASTER);
            } else {
                answers.add(() -> silence(node, "it is not connected, or not answering"));
            }
        } catch (RuntimeException ex) {
            answers.add(() -> silence(node, Link.explain(ex)));
        }
        return true;
    }

    /** A master/replica connection reaches a given replica only by its ReadFrom, so this takes one of its own. */
    private void askReplicas() {
        Lease lease;
        try {
            lease = connector.dedicated(deadline);
        } catch (Unreachable ex) {
            answers.add(() -> silence(new Node("replicas", false, false, () -> null), ex.reason()));
            return;
        }
        StatefulRedisMasterReplicaConnection<?, ?> connection =
                (StatefulRedisMasterReplicaConnection<?, ?>) lease.connection();
        ReadFrom original = connection.getReadFrom();
        try {
            Link link = requireNonNull(lease.topology().route(Request.NO_SLOT, true));
            List<RedisNodeDescription> known = new ArrayList<>();
            connection.setReadFrom(choosing(nodes -> {
                known.addAll(nodes);
                return nodes;
            }));
            link.send(new PlainCommand(link, CommandType.SCRIPT, Resp.words("PING")));
            for (RedisNodeDescription replica : known) {
                if (replica.getRole().isReplica()) {
                    connection.setReadFrom(choosing(nodes -> List.of(replica)));
                    String address =
                            replica.getUri().getHost() + ":" + replica.getUri().getPort();
                    // Lettuce counts SCRIPT as a read.
                    send(new Node(address, false, false, () -> link), link, CommandType.SCRIPT);
                }
            }
        } finally {
            connection.setReadFrom(original);
            lease.release();
        }
    }

    private static ReadFrom choosing(UnaryOperator<List<RedisNodeDescription>> choice) {
        return new ReadFrom() {
            @Override
            public List<RedisNodeDescription> select(ReadFrom.Nodes nodes) {
                return choice.apply(nodes.getNodes());
            }
        };
    }

    private void send(Node node, Link link, ProtocolKeyword type) {
        List<PlainCommand> sent = commands.stream()
                .map(words -> new PlainCommand(link, type, words))
                .toList();
        link.send(sent);
        answers.add(() -> new Answer(
                node, sent.stream().map(command -> command.await(deadline)).toList()));
    }

    private Answer silence(Node node, String reason) {
        return new Answer(node, Collections.nCopies(commands.size(), new Undelivered(false, reason, null)));
    }

    /** @param replies for each command, its reply or an {@link Undelivered} */
    record Answer(Node node, List<?> replies) {}
}
