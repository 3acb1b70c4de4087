package io.github.redisscripts.internal.execution.batches;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.client.connection.Command;
import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.client.protocol.RespWriter;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.execution.CallCommand;
import io.github.redisscripts.internal.execution.CallPlan;
import io.github.redisscripts.internal.execution.Dispatcher;
import io.github.redisscripts.internal.execution.Inventory;
import io.github.redisscripts.internal.execution.Refusal;
import io.github.redisscripts.internal.execution.RetryPolicy;
import io.github.redisscripts.internal.program.Program;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The calls of a transaction and its {@code EXEC}. They form one {@link Command}, so either all of them are written to
 * the socket or none is.
 */
final class MultiExec extends Command {

    private static final List<byte[]> EXEC = Query.words("EXEC");
    private static final Pattern ABORTED = Pattern.compile("^EXECABORT( Transaction discarded because of: )?");

    private final List<CallCommand> calls;
    private final List<CallPlan.Verb> verbs;
    private final TransactionGate gate;
    private final List<List<byte[]>> before;
    private final int loads;
    private final CompletableFuture<Result> result = new CompletableFuture<>();
    private Result.@Nullable ServerError refusal;
    private int answered;
    private volatile boolean loadDenied;
    private volatile boolean leftMulti;

    /**
     * @param loaded the functions that the transaction loads before the calls
     * @param bringsSources whether the first call of each script carries the script's source
     */
    MultiExec(
            List<CallCommand> calls,
            Dispatcher dispatcher,
            List<Program> loaded,
            boolean bringsSources,
            TransactionGate gate) {
        this.calls = calls;
        Set<String> seen = new HashSet<>();
        this.verbs = calls.stream()
                .map(CallCommand::request)
                .map(request -> CallPlan.Verb.of(
                        request.program(),
                        dispatcher.sendsAsReadOnly(request.plan()),
                        bringsSources && seen.add(request.program().id())))
                .toList();
        this.gate = gate;
        this.before = Stream.concat(loaded.stream().map(Inventory::loadCommand), gate.before().stream())
                .toList();
        this.loads = loaded.size();
    }

    /** The reply of {@code EXEC}, for {@link #results}; or the reason why there is none. */
    CompletableFuture<Result> result() {
        return result;
    }

    boolean hasFallback() {
        return verbs.stream().anyMatch(CallPlan.Verb::hasFallback);
    }

    /** Whether the ACL has refused a {@code FUNCTION LOAD}, so that nothing ran. */
    boolean wasLoadDenied() {
        return loadDenied;
    }

    /** Whether Redis has ended the transaction, so that the connection can serve another transaction. */
    boolean hasLeftMulti() {
        return leftMulti;
    }

    /** One reply for each call. */
    List<Result> results(Result.Value exec) {
        List<?> elements = (List<?>) requireNonNull(exec.reply());
        List<Result> results = new ArrayList<>(calls.size());
        for (int i = 0; i < calls.size(); i++) {
            Object element = elements.get(before.size() + i);
            results.add(calls.get(i)
                    .unwrap(element instanceof Result.ServerError error ? error : new Result.Value(element)));
        }
        return results;
    }

    @Override
    protected void write(RespWriter out) {
        before.forEach(out::command);
        for (int i = 0; i < calls.size(); i++) {
            calls.get(i).write(out, verbs.get(i), gate.claimArguments().get(i));
        }
        gate.after().forEach(out::command);
        out.command(EXEC);
    }

    @Override
    protected int replies() {
        return before.size() + calls.size() + gate.after().size() + 1;
    }

    /**
     * Keeps the first error, or a later redirect: a demoted master refuses FUNCTION LOAD before it redirects the call.
     */
    @Override
    protected void replied(Result queued) {
        if (answered++ < loads && Refusal.of(queued) == Refusal.NO_PERMISSION) {
            loadDenied = true;
        }
        if (queued instanceof Result.ServerError error
                && (refusal == null
                        || (Refusal.of(error) == Refusal.REDIRECT && Refusal.of(refusal) != Refusal.REDIRECT))) {
            refusal = error;
        }
    }

    @Override
    protected void ended(Result exec) {
        if (exec instanceof Result.Value value && value.reply() == null) {
            leftMulti = true;
            result.complete(
                    Result.NotSent.preparing("another call was writing one of the receipts that it watches (WATCH)"));
        } else if (exec instanceof Result.Value value) {
            leftMulti = value.reply() instanceof List<?> elements && elements.size() == replies() - 1;
            result.complete(
                    leftMulti
                            ? unlessAllMissed(value)
                            : new Result.Lost("Redis did not answer as it does to a transaction", null));
        } else {
            result.complete(exec instanceof Result.ServerError error ? causeOf(error) : exec);
        }
    }

    /** If the server lacked the script for every call, nothing has run, and the whole transaction is a cache miss. */
    private Result unlessAllMissed(Result.Value exec) {
        List<?> replies = ((List<?>) requireNonNull(exec.reply())).subList(before.size(), before.size() + calls.size());
        for (Object reply : replies) {
            if (!(reply instanceof Result.ServerError error && Refusal.of(error) == Refusal.CACHE_MISS)) {
                return exec;
            }
        }
        return (Result.ServerError) replies.get(0);
    }

    private Result causeOf(Result.ServerError exec) {
        Matcher aborted = ABORTED.matcher(exec.text());
        if (!aborted.find()) {
            // Redis also redirects a transaction as a whole, at its EXEC.
            leftMulti = Refusal.of(exec) == Refusal.REDIRECT || Refusal.of(exec) == Refusal.MIGRATING;
            return Refusal.of(exec) != null && refusal != null && Refusal.of(refusal) != null ? refusal : exec;
        }
        leftMulti = true;
        String cause = refusal != null ? refusal.text() : exec.text().substring(aborted.end());
        Refusal known = Refusal.of(cause);
        // The error is cut short, because what follows its leading words may quote the script.
        return known != null
                ? new Result.ServerError(new Result.ServerError(cause).withoutArguments())
                : Result.NotSent.refused("Redis refused the transaction (" + RetryPolicy.leadingWords(cause) + ")");
    }

    @Override
    protected byte @Nullable [] key() {
        return calls.get(0).request().firstKey();
    }
}
