package io.github.redisscripts.execution.batches;

import io.github.redisscripts.execution.CallResult;
import io.github.redisscripts.execution.Claim;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Keeps the calls of a pipeline that share a key in their order, when some of them have to be sent again. */
final class KeyOrder {

    private KeyOrder() {}

    /** The calls to send again, having ended those that would now run after a later call on the same key. */
    static List<PipelinedCall> toSendAgain(List<PipelinedCall> calls) {
        Deque<PipelinedCall> again = new ArrayDeque<>();
        Set<ByteBuffer> passed = new HashSet<>();
        Set<ByteBuffer> repeating = new HashSet<>();
        for (int i = calls.size() - 1; i >= 0; i--) {
            PipelinedCall call = calls.get(i);
            boolean mayHaveRun = call.state().mayHaveRun();
            List<ByteBuffer> keys =
                    call.request().keys().stream().map(ByteBuffer::wrap).toList();
            if (!call.hasEnded()
                    && keys.stream()
                            .anyMatch(key -> passed.contains(key) || (!mayHaveRun && repeating.contains(key)))) {
                stop(call);
            }
            if (!call.hasEnded()) {
                again.addFirst(call);
                if (mayHaveRun) {
                    repeating.addAll(keys);
                }
            } else if (!(call.result() instanceof CallResult.NotRun)) {
                passed.addAll(keys);
            }
        }
        return List.copyOf(again);
    }

    private static void stop(PipelinedCall call) {
        Claim claim = call.claim();
        if (claim == null || !call.state().mayHaveRun()) {
            call.giveUp(Claim.OVERTAKEN);
        } else {
            // A caller's id is not cancelled, because the caller may send it again.
            call.keepFromRunning(
                    claim.requestId() == null ? Claim.IfNoReceipt.CANCEL : Claim.IfNoReceipt.GIVE_UP, Claim.OVERTAKEN);
        }
    }
}
