package io.github.redisscripts.internal.invoke;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.internal.check.DeploymentKind;
import io.github.redisscripts.internal.client.protocol.HashSlots;
import io.github.redisscripts.internal.contract.KeySpec;
import io.github.redisscripts.internal.definition.Definition;
import io.github.redisscripts.internal.execution.Request;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Refuses a call that no single node of a cluster can answer, before anything is sent. Its messages have the keys'
 * names, never their values.
 */
final class SlotCheck {

    private static final int MAX_LISTED = 10;
    private static final String REMEDY =
            " Give the keys one hash tag, as in \"order:{<id>}:items\" and \"order:{<id>}:total\".";

    private SlotCheck() {}

    static void ofCall(Request request, Definition definition) {
        if (request.keyCount() == 0 && request.master() == null && definition.keyspaceCommand() != null) {
            throw new InvalidScriptArgumentException(
                    definition.subject() + " was not sent: it has no key, so any master might get it, and its "
                            + definition.keyspaceCommand() + " would see only that master's keys. "
                            + (definition.target() == DeploymentKind.PROXY
                                    ? "Behind a proxy, send that command with a RedisTemplate."
                                    : "Call it on each of RedisScripts.onEachMaster(...)."),
                    null);
        }
        byte[] receipt = request.claims() != null ? request.claims().key() : null;
        if (receipt != null
                && HashSlots.of(receipt) != request.slot()
                && definition.contract().keys().stream()
                        .noneMatch(definition.contract().guarantee()::namesReceiptBy)) {
            throw new InvalidScriptArgumentException(
                    definition.subject()
                            + " was not sent: the key of its @RequestId is in another Cluster slot than its other keys."
                            + REMEDY,
                    null);
        }
        int first = request.keyCount() > 1 ? request.slot() : Request.NO_SLOT;
        for (int key = 1; key < request.keyCount(); key++) {
            if (request.slotOf(key) != first) {
                int stray = key;
                String slots = IntStream.range(0, request.keyCount())
                        .filter(index -> index < MAX_LISTED || index == stray)
                        .mapToObj(index ->
                                nameOf(index, definition.contract().keys()) + " in slot " + request.slotOf(index))
                        .collect(Collectors.joining(", "));
                throw new InvalidScriptArgumentException(
                        definition.subject() + " was not sent: its keys are in different Cluster slots: " + slots + "."
                                + REMEDY,
                        null);
            }
        }
    }

    static void ofTransaction(List<BoundCall<?>> calls) {
        int first = -1;
        int firstSlot = Request.NO_SLOT;
        for (int i = 0; i < calls.size(); i++) {
            int slot = calls.get(i).request().slot();
            if (slot != Request.NO_SLOT && first < 0) {
                first = i;
                firstSlot = slot;
            } else if (slot != Request.NO_SLOT && slot != firstSlot) {
                throw new InvalidScriptArgumentException(
                        "The transaction was not sent: it needs one Cluster slot, but " + describe(calls, first)
                                + " and " + describe(calls, i) + "." + REMEDY,
                        null);
            }
        }
    }

    private static String describe(List<BoundCall<?>> calls, int index) {
        BoundCall<?> call = calls.get(index);
        return "call " + (index + 1) + ", " + call.method().definition().subject() + ", is in slot "
                + call.request().slot();
    }

    private static String nameOf(int index, List<KeySpec> keys) {
        KeySpec key = keys.get(Math.min(index, keys.size() - 1));
        String position = "KEYS[" + (index + 1) + "]";
        // With several spreads, the position does not say which of them a key came from.
        if (key.name() == null
                || (key.spreads() && keys.stream().filter(KeySpec::spreads).count() > 1)) {
            return position;
        }
        return key.spreads() ? position + " (of '" + key.name() + "')" : "'" + key.name() + "'";
    }
}
