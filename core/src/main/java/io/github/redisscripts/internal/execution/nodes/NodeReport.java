package io.github.redisscripts.internal.execution.nodes;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.client.connection.HandshakeException;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.topology.Router;
import io.github.redisscripts.internal.execution.Refusal;
import io.github.redisscripts.internal.program.Program;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one node said about the application's scripts.
 *
 * @param servesCalls whether calls fail without this node. That holds for a master, and in a cluster for a master with
 *     slots
 * @param detail what is wrong, with the remedy; null when the node answered
 * @param missing the programs that it lacks; null when it did not say
 * @param compileErrors Redis's text for each program that it would not load
 * @param libraries the names of all the application's function libraries on it
 */
public record NodeReport(
        String address,
        boolean master,
        boolean servesCalls,
        State state,
        @Nullable String detail,
        @Nullable List<Program> missing,
        Map<Program, String> compileErrors,
        List<String> libraries) {

    /** How the node answered. */
    public enum State {
        ANSWERED,
        /** It is up, and refuses the {@code SCRIPT} or {@code FUNCTION} command. */
        DENIED,
        /** It lacks a function, and refuses to load it. */
        MISSING_FUNCTION,
        /** It has no functions. */
        TOO_OLD,
        BUSY,
        /** It should be the master, and is a replica. */
        READ_ONLY,
        /** It cannot be reached, or cannot take calls yet. */
        UNAVAILABLE
    }

    /** The report on a node, given the result of one command. */
    static NodeReport of(Router.Member node, Result result) {
        State state = State.ANSWERED;
        String detail = null;
        if (result instanceof Result.ServerError error) {
            Refusal refusal = Refusal.of(error);
            state = stateOf(refusal, error.text());
            detail = state == State.BUSY || state == State.UNAVAILABLE
                    ? requireNonNull(refusal).reason()
                    : error.withoutArguments();
        } else if (result instanceof Result.NotSent notSent) {
            // A busy server refuses the SELECT of a new connection.
            boolean busy = notSent.cause() instanceof HandshakeException refused
                    && refused.error() != null
                    && Refusal.of(refused.error()) == Refusal.BUSY;
            state = busy ? State.BUSY : State.UNAVAILABLE;
            detail = busy ? Refusal.BUSY.reason() : notSent.reason();
        } else if (result instanceof Result.Lost lost) {
            state = State.UNAVAILABLE;
            detail = lost.reason();
        }
        return new NodeReport(node.name(), node.master(), node.servesCalls(), state, detail, null, Map.of(), List.of());
    }

    private static State stateOf(@Nullable Refusal refusal, String error) {
        if (refusal == Refusal.BUSY) {
            return State.BUSY;
        }
        if (refusal == Refusal.LOADING || refusal == Refusal.MASTER_DOWN || refusal == Refusal.NO_AUTHENTICATION) {
            return State.UNAVAILABLE;
        }
        return error.matches("(?is)ERR unknown command [`']FUNCTION.*") ? State.TOO_OLD : State.DENIED;
    }

    NodeReport with(@Nullable List<Program> lacking, Map<Program, String> errors, List<String> names) {
        return new NodeReport(address, master, servesCalls, state, detail, lacking, errors, names);
    }

    NodeReport asReplica() {
        String reason = "the address leads to a replica, which refuses writes";
        return new NodeReport(address, false, servesCalls, State.READ_ONLY, reason, missing, compileErrors, libraries);
    }

    NodeReport unableToLoad(List<Program> functions) {
        String reason =
                "functions are missing, and the ACL denies FUNCTION LOAD. Grant it, or start the application once as a user who has it";
        return new NodeReport(
                address, master, servesCalls, State.MISSING_FUNCTION, reason, functions, compileErrors, libraries);
    }
}
