package io.github.redisscripts.redis;

import io.github.redisscripts.redis.NodeReport.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads, inspects and deletes programs on each node on its own, so that one node's fault is no other's. */
public final class Nodes {

    private final Connector connector;
    private final boolean readsFromReplicas;

    Nodes(Connector connector, boolean readsFromReplicas) {
        this.connector = connector;
        this.readsFromReplicas = readsFromReplicas;
    }

    /** Loads the programs: scripts on every node, and functions, which replicate, on the masters. */
    public List<NodeReport> load(List<Program> programs, Duration timeout) {
        List<List<byte[]>> commands =
                programs.stream().map(Program::loadCommand).toList();
        return survey(!programs.get(0).isFunction(), timeout, commands).stream()
                .map(answer -> loaded(answer, programs))
                .toList();
    }

    /** Asks every node which of the programs it has. It runs none. */
    public List<NodeReport> inspect(List<Program> programs, Duration timeout) {
        Inventory inventory = new Inventory(programs);
        // An ACL that denies SCRIPT hides BUSY, which PING shows.
        return survey(true, timeout, List.of(inventory.command(), Resp.words("PING"))).stream()
                .map(answer -> inspected(answer, inventory))
                .toList();
    }

    /** Deletes a function library on every master. */
    public List<NodeReport> delete(String library, Duration timeout) {
        return survey(false, timeout, List.of(Resp.words("FUNCTION", "DELETE", library))).stream()
                .map(answer -> {
                    Object reply = answer.replies().get(0);
                    boolean absent =
                            reply instanceof ErrorReply error && error.text().equals("ERR Library not found");
                    return report(answer, absent ? null : reply, List.of(), Map.of(), List.of());
                })
                .toList();
    }

    private List<Survey.Answer> survey(boolean replicasToo, Duration timeout, List<List<byte[]>> commands) {
        return new Survey(connector, Deadline.after(timeout.toNanos()), commands).ask(replicasToo, readsFromReplicas);
    }

    private static NodeReport loaded(Survey.Answer answer, List<Program> programs) {
        List<Program> missing = new ArrayList<>();
        Map<Program, String> compileErrors = new LinkedHashMap<>();
        Object fault = null;
        for (int i = 0; i < programs.size(); i++) {
            Object reply = answer.replies().get(i);
            if (reply instanceof ErrorReply error && isCompileError(error.text())) {
                compileErrors.put(programs.get(i), error.text());
                missing.add(programs.get(i));
            } else if (reply instanceof ErrorReply error ? !Libraries.existed(error) : reply instanceof Undelivered) {
                fault = reply;
                missing.add(programs.get(i));
            }
        }
        return report(answer, fault, missing, compileErrors, List.of());
    }

    private static boolean isCompileError(String error) {
        return Stream.of(
                        "ERR Error compiling",
                        "ERR Error registering functions",
                        "ERR Unexpected flag in script shebang",
                        "ERR Unexpected engine in script shebang",
                        "ERR Unknown lua shebang option",
                        "ERR Invalid script shebang")
                .anyMatch(error::startsWith);
    }

    private static NodeReport inspected(Survey.Answer answer, Inventory inventory) {
        Object reply = answer.replies().get(0);
        if (!(reply instanceof List<?> list)) {
            Object ping = answer.replies().get(1);
            return report(answer, stateOf(ping) == State.BUSY ? ping : reply, List.of(), Map.of(), List.of());
        }

        return report(
                answer,
                stateOf(answer.replies().get(1)) == State.DENIED
                        ? null
                        : answer.replies().get(1),
                inventory.missing(list),
                Map.of(),
                inventory.programs().get(0).isFunction() ? Libraries.names(list) : List.of());
    }

    private static NodeReport report(
            Survey.Answer answer,
            @Nullable Object reply,
            List<Program> missing,
            Map<Program, String> compileErrors,
            List<String> libraries) {
        Topology.Node node = answer.node();
        return new NodeReport(
                node.address(),
                node.master(),
                node.servesCalls(),
                stateOf(reply),
                detailOf(reply),
                missing,
                compileErrors,
                libraries);
    }

    private static State stateOf(@Nullable Object reply) {
        if (!(reply instanceof ErrorReply error)) {
            return reply instanceof Undelivered ? State.UNAVAILABLE : State.ANSWERED;
        }
        Refusal refusal = Refusal.of(error.text());
        if (refusal == Refusal.BUSY) {
            return State.BUSY;
        }
        if (refusal == Refusal.LOADING || refusal == Refusal.MASTER_DOWN || refusal == Refusal.NO_AUTHENTICATION) {
            return State.UNAVAILABLE;
        }
        return error.text().matches("(?s)ERR unknown command [`']FUNCTION.*") ? State.TOO_OLD : State.DENIED;
    }

    private static @Nullable String detailOf(@Nullable Object reply) {
        if (!(reply instanceof ErrorReply error)) {
            return reply instanceof Undelivered undelivered ? undelivered.reason() : null;
        }
        Refusal refusal = Refusal.of(error.text());
        // An unknown command is quoted with its arguments, which here are whole scripts.
        return refusal != null && refusal != Refusal.NO_PERMISSION
                ? refusal.reason()
                : error.text().replaceFirst("(?s), with args beginning with:.*", "");
    }
}
