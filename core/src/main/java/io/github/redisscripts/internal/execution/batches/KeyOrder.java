package io.github.redisscripts.internal.execution.batches;

import io.github.redisscripts.internal.execution.Call;
import io.github.redisscripts.internal.execution.CallResult;
import io.github.redisscripts.internal.execution.Claim;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Keeps the calls of a pipeline that share a key in their order, when some of the calls must be sent again. */
final class KeyOrder {

    private KeyOrder() {}

    /** Returns the calls to send again. A call that would now run after a later call on the same key is stopped. */
    static List<PipelinedCall> toSendAgain(List<PipelinedCall> calls) {
        Deque<PipelinedCall> again = new ArrayDeque<>();
        // The keys of later calls that have run or may have run: those that have ended, and those that are being
        // repeated.
        Set<ByteBuffer> passed = new HashSet<>();
        Set<ByteBuffer> repeating = new HashSet<>();
        for (int i = calls.size() - 1; i >= 0; i--) {
            Call call = calls.get(i).call;
            boolean mayHaveRun = call.state().mayHaveRun();
            List<ByteBuffer> keys =
                    call.request().keys().stream().map(ByteBuffer::wrap).toList();
            boolean overtaken =
                    keys.stream().anyMatch(key -> passed.contains(key) || (!mayHaveRun && repeating.contains(key)));
            if (overtaken && !call.hasEnded()) {
                stopOvertaken(call);
            }
            if (!call.hasEnded()) {
                again.addFirst(calls.get(i));
                if (mayHaveRun) {
                    repeating.addAll(keys);
                }
            } else if (!(call.result() instanceof CallResult.NotRun)) {
                passed.addAll(keys);
            }
        }
        return List.copyOf(again);
    }

    private static void stopOvertaken(Call call) {
        Claim claim = call.claim();
        if (claim == null || !call.state().mayHaveRun()) {
            call.giveUp(Claim.OVERTAKEN);
        } else {
            // A request id is not cancelled, because the caller may send the request again.
            call.keepFromRunning(
                    claim.requestId() == null ? Claim.IfNoReceipt.CANCEL : Claim.IfNoReceipt.GIVE_UP, Claim.OVERTAKEN);
        }
    }
}
