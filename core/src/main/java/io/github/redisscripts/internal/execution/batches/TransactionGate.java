package io.github.redisscripts.internal.execution.batches;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.execution.CallCommand;
import io.github.redisscripts.internal.execution.Claim;
import io.github.redisscripts.internal.execution.Request;
import io.github.redisscripts.internal.execution.RetryState;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The commands around a transaction's calls that make Redis decide once whether all of them run.
 *
 * <p>Redis refuses a plain script only at its first write, when earlier calls have run. But if Redis refuses a command
 * while the command is being queued, or would refuse the command at {@code EXEC}, nothing runs. So the gate queues a
 * write that changes nothing, which Redis refuses when it is out of memory, is a replica, or cannot save.
 *
 * <p>A retry must not run once its receipts may have expired, and the clock may move inside {@code EXEC}. So the gate
 * writes a ticket that expires at that deadline, and extends the ticket if it is still there. Each call runs only if
 * the ticket exists, and the last command removes the ticket.
 *
 * @param claimArguments for each call, what {@link Claim#argument} gave, or null
 */
record TransactionGate(List<List<byte[]>> before, List<byte @Nullable []> claimArguments, List<List<byte[]>> after) {

    /**
     * Redis counts a script with a {@code #!lua} line as a write, and it needs no new permission. Redis 6.2 cannot
     * compile this script, but does not need it: at maxmemory that version refuses every queued command.
     */
    private static final String EMPTY_WRITE = "#!lua\nreturn";

    private static final byte[] TICKET_SUFFIX = ":ticket".getBytes(US_ASCII);

    /** @param started when the transaction started, by {@code System.nanoTime()} */
    static TransactionGate of(List<CallCommand> calls, RetryState state, long started) {
        List<Claim> claims =
                calls.stream().map(CallCommand::claim).filter(Objects::nonNull).toList();
        if (calls.size() == 1 && !claims.isEmpty()) {
            return new TransactionGate(
                    List.of(), List.of(claims.get(0).argument(state, Claim.IfNoReceipt.RUN, started)), List.of());
        }
        if (claims.isEmpty()) {
            return new TransactionGate(
                    calls.size() == 1 ? List.of() : emptyWrite(calls),
                    Collections.nCopies(calls.size(), null),
                    List.of());
        }
        byte[] receipt = claims.get(0).key();
        byte[] ticket = ByteBuffer.allocate(receipt.length + TICKET_SUFFIX.length)
                .put(receipt)
                .put(TICKET_SUFFIX)
                .array();
        List<byte @Nullable []> arguments = new ArrayList<>();
        for (CallCommand call : calls) {
            Claim claim = call.claim();
            arguments.add(claim != null ? claim.argument(state, ticket) : null);
        }
        // While no ticket exists these two commands change nothing, but they show that the user may write and read
        // receipts.
        List<byte[]> extend = command("SET", ticket, "", "XX", "EX", "3600");
        List<byte[]> read = command("GET", ticket);
        if (!state.mayHaveRun()) {
            return new TransactionGate(List.of(extend, read), arguments, List.of());
        }
        long deadline = claims.stream()
                .mapToLong(claim -> claim.deadline(started))
                .min()
                .orElseThrow();
        return new TransactionGate(
                List.of(command("SET", ticket, "", "PXAT", Long.toString(Math.max(1, deadline))), extend, read),
                arguments,
                List.of(command("SET", ticket, "", "XX", "PXAT", "1")));
    }

    /**
     * A function, or a script with flags, needs no empty write: Redis reads its flags, and refuses the whole
     * transaction by itself.
     */
    private static List<List<byte[]>> emptyWrite(List<CallCommand> calls) {
        return calls.stream()
                .map(CallCommand::request)
                .filter(request ->
                        !request.plan().isReadOnly() && !request.program().hasFlags())
                .limit(1)
                .map(TransactionGate::emptyWriteBeside)
                .toList();
    }

    // A proxy routes a script by its key.
    private static List<byte[]> emptyWriteBeside(Request request) {
        byte[] key = request.firstKey();
        return key != null
                ? Query.concat(Query.words("EVAL", EMPTY_WRITE, "1"), List.of(key))
                : Query.words("EVAL", EMPTY_WRITE, "0");
    }

    private static List<byte[]> command(String name, byte[] key, String... rest) {
        return Query.concat(List.of(name.getBytes(US_ASCII), key), Query.words(rest));
    }
}
