package io.github.redisscripts.internal.execution.batches;

import io.github.redisscripts.internal.client.connection.NodeConnection;
import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.execution.Call;
import io.github.redisscripts.internal.execution.CallPlan;
import io.github.redisscripts.internal.execution.Deadline;
import io.github.redisscripts.internal.execution.Dispatcher;
import io.github.redisscripts.internal.execution.Inventory;
import io.github.redisscripts.internal.execution.Refusal;
import io.github.redisscripts.internal.program.Program;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds out, before a round of a pipeline, which scripts and commands its nodes lack. A call that was refused for a
 * missing script or an unknown verb could not be sent again before the calls behind it.
 */
final class ColdPrograms {

    private static final long MAX_WAIT = TimeUnit.SECONDS.toNanos(1);

    /** No script has this SHA, so the reply shows only whether the server knows the verb. */
    private static final List<byte[]> READ_ONLY_PROBE = Query.words("EVALSHA_RO", "0".repeat(40), "0");

    private final boolean proxy;
    private final Map<NodeConnection, Set<String>> missing = new HashMap<>();
    private final Set<List<Object>> broughtThroughProxy = new HashSet<>();

    ColdPrograms(Dispatcher dispatcher, Map<NodeConnection, List<PipelinedCall>> byNode, Deadline deadline) {
        this.proxy = dispatcher.isProxy();
        if (proxy) {
            return;
        }
        List<Runnable> answers = new ArrayList<>();
        // A silent node must not use up the time of the others.
        Deadline soon = Deadline.after(Math.min(MAX_WAIT, deadline.remaining() / 4));
        byNode.forEach((connection, calls) -> {
            List<CallPlan> plans = calls.stream()
                    .map(member -> member.call.request().plan())
                    .distinct()
                    .toList();
            Inventory inventory =
                    new Inventory(plans.stream().map(CallPlan::program).toList());
            Query question = connection.ask(inventory.command());
            answers.add(() -> noteMissing(connection, plans, inventory, soon.await(question)));
            if (!dispatcher.knowsAboutReadOnlyScripts()
                    && plans.stream()
                            .anyMatch(one -> one.isReadOnly() && !one.program().isFunction())) {
                Query probe = connection.ask(READ_ONLY_PROBE);
                answers.add(() -> noteReadOnly(dispatcher, Refusal.of(soon.await(probe))));
            }
        });
        answers.forEach(Runnable::run);
    }

    private void noteMissing(NodeConnection connection, List<CallPlan> plans, Inventory inventory, Result answer) {
        Set<String> ids =
                inventory.missing(answer).stream().map(Program::id).collect(Collectors.toCollection(HashSet::new));
        if (answer instanceof Result.Value) {
            plans.stream()
                    .filter(one -> ids.contains(one.program().id()))
                    .forEach(one -> one.counts().cacheMisses().increment());
        }
        if (!ids.isEmpty()) {
            missing.put(connection, ids);
        }
    }

    private static void noteReadOnly(Dispatcher dispatcher, @Nullable Refusal refusal) {
        if (refusal == Refusal.CACHE_MISS || refusal == Refusal.NO_SUCH_COMMAND) {
            dispatcher.setReadOnlyScripts(refusal == Refusal.CACHE_MISS);
        }
    }

    /**
     * Whether the call must send its program: it is the first call of a missing program, or it has had two cache
     * misses.
     */
    boolean mustBring(Call call, NodeConnection connection) {
        String id = call.request().program().id();
        byte[] key = call.request().firstKey();
        // A proxy cannot be asked, and each key may lead to another server.
        boolean first = proxy
                ? key == null || broughtThroughProxy.add(List.of(id, ByteBuffer.wrap(key)))
                : !missing.isEmpty()
                        && missing.getOrDefault(connection, Collections.emptySet())
                                .remove(id);
        return first || call.state().misses() > 1;
    }
}
