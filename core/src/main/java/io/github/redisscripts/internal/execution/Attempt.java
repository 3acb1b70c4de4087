package io.github.redisscripts.internal.execution;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.client.connection.Command;
import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.client.protocol.RespWriter;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.program.Program;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One try of a call: the command that runs the script, after the commands that must come right before it. */
final class Attempt extends Command {

    private static final List<byte[]> ASKING = Query.words("ASKING");

    final NodeConnection connection;
    private final Program program;
    final CallPlan.Verb verb;
    private final boolean asking;
    private final boolean loadsFunction;
    private final byte @Nullable [] claimArgument;
    private final byte @Nullable [] key;

    /** Null once the command has been written or withdrawn. */
    private @Nullable CallCommand unwritten;

    /** Null once the call no longer wants the result. */
    private volatile @Nullable BiConsumer<Attempt, Result> receiver;

    private Result.@Nullable ServerError loadFailure;

    Attempt(
            CallCommand command,
            BiConsumer<Attempt, Result> receiver,
            NodeConnection connection,
            CallPlan.Verb verb,
            boolean asking,
            boolean loadsFunction,
            byte @Nullable [] claimArgument) {
        this.claimArgument = claimArgument;
        this.receiver = receiver;
        this.unwritten = command;
        this.key = command.request().firstKey();
        this.program = command.request().program();
        this.connection = connection;
        this.verb = verb;
        this.asking = asking;
        this.loadsFunction = loadsFunction;
    }

    /**
     * Drops all references to the call, so that a frozen server cannot keep the call in memory. Returns true if the
     * command may have been written.
     */
    boolean abandon() {
        receiver = null;
        boolean neverSent = withdraw();
        if (neverSent) {
            unwritten = null;
        }
        return !neverSent;
    }

    @Override
    protected void write(RespWriter out) {
        CallCommand written = requireNonNull(unwritten);
        unwritten = null;
        if (loadsFunction) {
            out.command(Inventory.loadCommand(program));
        }
        if (asking) {
            out.command(ASKING);
        }
        written.write(out, verb, claimArgument);
    }

    @Override
    protected int replies() {
        int replies = asking ? 2 : 1;
        return loadsFunction ? replies + 1 : replies;
    }

    @Override
    protected void replied(Result earlier) {
        if (loadsFunction
                && loadFailure == null
                && earlier instanceof Result.ServerError error
                && !Inventory.existed(error)) {
            loadFailure = error;
        }
    }

    @Override
    protected void ended(Result result) {
        BiConsumer<Attempt, Result> waiting = receiver;
        if (waiting != null) {
            waiting.accept(
                    this,
                    loadFailure != null && Refusal.of(result) == Refusal.CACHE_MISS ? notLoaded(loadFailure) : result);
        }
    }

    /** A replica's refusal goes to the retry policy as it is, since the call may succeed on the new master. */
    private static Result notLoaded(Result.ServerError failure) {
        return Refusal.of(failure) == Refusal.READ_ONLY
                ? failure
                : Result.NotSent.refused(
                        "its function is missing, and FUNCTION LOAD failed: " + failure.withoutArguments());
    }

    @Override
    protected byte @Nullable [] key() {
        return key;
    }
}
