package io.github.redisscripts.internal.execution;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.client.protocol.RespWriter;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.program.ProbeReport;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What one call sends, and how its reply is read: the request, the claim on its receipt, and a test's probe. A single
 * call, a pipeline and a transaction all send their calls through this.
 */
public final class CallCommand {

    private final Request request;
    private final @Nullable Claim claim;

    /** These two are null unless a test's {@link Probe} watches the call. */
    private final byte @Nullable [] probeClock;

    private final @Nullable Consumer<ProbeReport> probeReports;

    public CallCommand(Request request) {
        Probe probe = request.plan().probe();
        this.request = request;
        this.claim = request.claims() != null ? request.claims().next() : null;
        this.probeClock = probe != null ? probe.clock().getBytes(US_ASCII) : null;
        this.probeReports = probe != null ? probe.start(request.program(), request.keys()) : null;
    }

    public Request request() {
        return request;
    }

    /** Null unless the method runs exactly once. */
    public @Nullable Claim claim() {
        return claim;
    }

    public boolean hasRequestId() {
        return claim != null && claim.requestId() != null;
    }

    /** Writes the command. The last parameter is the result of {@link Claim#argument}, or null if there is no claim. */
    public void write(RespWriter out, CallPlan.Verb verb, byte @Nullable [] claimArgument) {
        List<byte[]> values = request.values();
        int keyCount = request.keyCount();
        int receiptKeys = claim != null ? 1 : 0;
        int probeArguments = probeClock != null ? 1 : 0;
        out.begin(3 + values.size() + 2 * receiptKeys + probeArguments);
        out.argument(verb.word());
        out.argument(
                verb.carriesSource()
                        ? request.program().source()
                        : request.plan().id());
        out.argument(keyCount + receiptKeys);
        out.arguments(values, 0, keyCount);
        if (claim != null) {
            out.argument(claim.key());
        }
        out.arguments(values, keyCount, values.size());
        if (probeClock != null) {
            out.argument(probeClock);
        }
        if (claim != null) {
            out.argument(requireNonNull(claimArgument));
        }
    }

    /** Gives the probe its report, and returns the reply that the command would have had without a probe. */
    public Result unwrap(Result reply) {
        if (probeReports == null || !(reply instanceof Result.Value value && value.reply() instanceof List<?> parts)) {
            return reply;
        }
        probeReports.accept(ProbeReport.parse((byte[]) parts.get(0)));
        return new Result.Value(parts.size() > 1 ? parts.get(1) : null);
    }

    public ReplyFormat replies() {
        return claim != null ? claim.replies() : ReplyFormat.PLAIN;
    }

    /** Releases the receipt of a call that has run, unless a lost attempt may still arrive and need the receipt. */
    public void releaseReceipt(CallResult end, RetryState history) {
        boolean hasRun = end instanceof CallResult.Replied || end instanceof CallResult.Failed;
        if (claim != null && hasRun && !history.mayHaveRun()) {
            claim.release();
        }
    }
}
