package io.github.redisscripts.contract;

import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.contract.Guarantee.CallerId;
import io.github.redisscripts.contract.Guarantee.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a method's guarantee, and refuses the combinations that cannot keep it. */
final class GuaranteeReader {

    /**
     * Redis refuses a huge expiry time, and would do so only after the script has run. This limit is far below that.
     */
    private static final Duration LONGEST_KEEP = Duration.ofDays(36_500);

    private final AttributeReader attributes;
    private final Consumer<String> problems;

    GuaranteeReader(AttributeReader attributes, Consumer<String> problems) {
        this.attributes = attributes;
        this.problems = problems;
    }

    /** @param name such as {@code Wallets.credit}, which is the default scope */
    Guarantee read(String name, Script script, BindingReader bindings) {
        Map<CallInput, RequestId> ids = bindings.requestIds();
        List<KeySpec> keys = bindings.identifyingKeys();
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
        if (bindings.keys().fixedCount() == 0) {
            problems.accept(declared + " keeps its receipt beside the method's first key, but "
                    + (bindings.keys().declared().isEmpty()
                            ? "the method has none. Add a @Key."
                            : "a spread may be empty. Add a @Key that does not spread."));
        } else if (!ids.isEmpty()) {
            checkFirstKeyIsClear(bindings.sharedFirstKeys());
        }
        return new Guarantee(Kind.EXACTLY_ONCE, callerId(name, ids, keys), script.replicas());
    }

    /** Any rule that chose among several keys would move the receipts when a key is added to the interface. */
    private void checkFirstKeyIsClear(List<KeySpec> candidates) {
        if (candidates.size() > 1) {
            problems.accept("@RequestId keeps its receipt beside the method's first key, but the method declares none,"
                    + " and the interface has several. Repeat one of them on the method: "
                    + candidates.stream()
                            .map(key -> "@Key(name = \"" + key.name() + "\", value = \"" + key.template() + "\")")
                            .collect(Collectors.joining(" or "))
                    + ". If the method is already in use, choose the key that it has had so far,"
                    + " to keep its receipts.");
        }
    }

    private @Nullable CallerId callerId(String name, Map<CallInput, RequestId> ids, List<KeySpec> keys) {
        if (ids.size() > 1) {
            problems.accept(ids.keySet().stream()
                    .map(CallInput::label)
                    .collect(Collectors.joining(" and ", "A method has one @RequestId, but ", " each have one.")));
        }
        return ids.entrySet().stream()
                .findFirst()
                .map(id -> {
                    String scope = attributes.text(id.getValue().scope());
                    return new CallerId(id.getKey(), keep(id.getValue()), scope.isEmpty() ? name : scope, keys);
                })
                .orElse(null);
    }

    private Duration keep(RequestId id) {
        if (attributes.text(id.keep()).isEmpty()) {
            problems.accept("The keep of @RequestId is empty. Give a duration such as \"24h\".");
        }
        Duration keep = attributes.duration("keep", id.keep(), "\"24h\" or \"7d\"");
        if (keep == null) {
            return Duration.ZERO;
        }
        if (keep.compareTo(Duration.ofSeconds(1)) < 0 || keep.compareTo(LONGEST_KEEP) > 0) {
            problems.accept("The keep \"" + attributes.text(id.keep()) + "\" must be from 1s to "
                    + LONGEST_KEEP.toDays() + "d. A number with no unit counts milliseconds.");
        }
        return keep;
    }
}
