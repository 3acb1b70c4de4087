package io.github.redisscripts.execution;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Keeps the calls of a pipeline that share a key in their order, when some of them have to be sent again. */
final class KeyOrder {

    static final String PASSED =
            "it could not be sent again without running after a later call of the pipeline on the same key";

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
                    call.request.keys().stream().map(ByteBuffer::wrap).toList();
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
        Receipts receipts = call.request.operation().receipts();
        if (receipts == null || !call.state().mayHaveRun()) {
            call.giveUp(PASSED);
        } else {
            // A caller's id is not cancelled, because the caller may send it again.
            call.keepFromRunning(
                    receipts.isGenerated() ? ReceiptGuard.IfNoReceipt.CANCEL : ReceiptGuard.IfNoReceipt.GIVE_UP,
                    PASSED);
        }
    }
}
