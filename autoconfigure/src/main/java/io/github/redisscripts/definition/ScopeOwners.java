package io.github.redisscripts.definition;

import io.github.redisscripts.contract.Guarantee;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Lets methods share the scope of a {@code @RequestId} only if they run one script. Otherwise one would get the other's outcome. */
final class ScopeOwners {

    private final Map<String, Definition> owners = new HashMap<>();

    void add(Definition method, ProblemReport report) {
        Guarantee.CallerId id = method.contract().guarantee().callerId();
        Definition owner = id != null ? owners.putIfAbsent(id.scope(), method) : null;
        if (id != null && owner != null && !Arrays.equals(textOf(owner), textOf(method))) {
            report.declarationOf(method.contract().name())
                    .accept(
                            "The scope \"" + id.scope() + "\" also belongs to "
                                    + owner.contract()
                                            .method()
                                            .getDeclaringClass()
                                            .getName()
                                    + "." + owner.contract().method().getName()
                                    + ", which runs another script. With the same id, one would get the"
                                    + " other's outcome and never run. Give one of them another scope; that one starts without receipts.");
        }
    }

    private static byte[] textOf(Definition method) {
        return method.script().edit().apply();
    }
}
