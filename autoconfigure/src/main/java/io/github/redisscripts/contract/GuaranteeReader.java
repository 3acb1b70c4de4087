package io.github.redisscripts.contract;

import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.contract.Guarantee.CallerId;
import io.github.redisscripts.contract.Guarantee.Kind;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Reads a method's guarantee, and refuses the combinations that cannot keep it. */
final class GuaranteeReader {

    private final AttributeReader attributes;
    private final Consumer<String> problems;

    GuaranteeReader(AttributeReader attributes, Consumer<String> problems) {
        this.attributes = attributes;
        this.problems = problems;
    }

    /** @param name such as {@code Wallets.credit} */
    Guarantee read(String name, Script script, BindingReader bindings) {
        Map<CallInput, RequestId> ids = bindings.requestIds();

        if (script.replicas() < 0) {
            problems.accept("replicas = " + script.replicas() + " is negative. Use 0 to wait for no replica.");
        } else if (script.replicas() > 0 && script.readOnly()) {
            problems.accept("A readOnly method has no writes to replicate. Remove replicas or readOnly.");
        } else if (script.replicas() > 0 && script.idempotent()) {
            problems.accept("A retry of an idempotent method may write nothing, and then waits for no replica."
                    + " Use exactlyOnce in place of idempotent.");
        }
        if (ids.isEmpty() && !script.exactlyOnce()) {
            Kind kind = script.readOnly() ? Kind.READ_ONLY : script.idempotent() ? Kind.IDEMPOTENT : Kind.AT_MOST_ONCE;
            return new Guarantee(kind, null, script.replicas());
        }
        String declared = ids.isEmpty() ? "exactlyOnce" : "@RequestId";
        if (script.readOnly()) {
            problems.accept(declared + " writes a receipt, which a readOnly method may not do. Remove one of the two.");
        } else if (script.idempotent()) {
            problems.accept(declared + " prevents a second run, and idempotent allows one. Remove one of the two.");
        }
        if (bindings.keys().declared().isEmpty()) {
            problems.accept(
                    declared + " keeps its receipt beside a key, but the method sends none. Add a @Key to the method.");
            return new Guarantee(Kind.EXACTLY_ONCE, null, script.replicas());
        }
        if (ids.size() > 1) {
            problems.accept(ids.keySet().stream()
                    .map(CallInput::label)
                    .collect(Collectors.joining(" and ", "A method has one @RequestId, but ", " each have one.")));
        }
        CallerId id = ids.entrySet().stream()
                .findFirst()
                .map(first -> new RequestIdReader(first.getValue(), bindings, attributes, problems)
                        .read(name, first.getKey()))
                .orElse(null);
        return new Guarantee(Kind.EXACTLY_ONCE, id, script.replicas());
    }
}
