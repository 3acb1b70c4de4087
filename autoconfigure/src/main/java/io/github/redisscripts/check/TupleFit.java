package io.github.redisscripts.check;

import io.github.redisscripts.contract.ResultSpec;
import io.github.redisscripts.contract.StatusSpec;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Result.Shape;
import java.lang.reflect.RecordComponent;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a method cannot read a literal return as {@code {code, payload...}}. */
final class TupleFit {

    private final ResultSpec spec;
    // Reflection is slow, and a script may return one status in many places.
    private final IdentityHashMap<StatusSpec, RecordComponent[]> components = new IdentityHashMap<>();
    private final IdentityHashMap<RecordComponent, Boolean> required = new IdentityHashMap<>();

    TupleFit(ResultSpec spec) {
        this.spec = spec;
    }

    @Nullable String misfit(Returned returned) {
        boolean scriptResult = spec.kind() == ResultSpec.Kind.SCRIPT_RESULT;
        if (returned.shape() == Shape.NOTHING && spec.acceptsNil() && !scriptResult) {
            return null;
        }
        if (returned.elements().isEmpty()) {
            return "The method expects a tuple, {code, payload...}. Return one"
                    + (returned.shape() == Shape.SCALAR && !scriptResult ? ", or set reply = Reply.EITHER." : ".");
        }
        Node first = returned.codeNode().origin();
        if (first.is(Kind.TABLE) || first.is(Kind.NIL) || first.is(Kind.FALSE)) {
            return first.field("ok") != null || first.field("err") != null
                    ? null
                    : "A tuple starts with its code, a number or a string. Put that first.";
        }
        if (returned.status() instanceof StatusSpec.Variant variant) {
            return ofRecord(returned, variant);
        }
        if (returned.code() == null || returned.status() != null) {
            return null;
        }
        if (scriptResult && returned.code() instanceof String) {
            return "The code of a ScriptResult is a number. Return one, or declare a @Status type.";
        }
        boolean value = scriptResult
                || (spec.kind() == ResultSpec.Kind.VALUE && returned.code().equals(0L));
        boolean missing =
                mostGiven(returned) == 0 && !spec.optional() && !spec.value().mayBeMissing();
        return value && (missing || leastGiven(returned) > 1)
                ? wrongLength(returned, spec.value().toString(), 1)
                : null;
    }

    boolean ignoresPayload(Returned returned) {
        if (returned.status() instanceof StatusSpec.Variant variant) {
            return componentsOf(variant).length == 0;
        }
        return returned.status() != null || spec.kind() == ResultSpec.Kind.VOID;
    }

    private @Nullable String ofRecord(Returned returned, StatusSpec.Variant variant) {
        RecordComponent[] all = componentsOf(variant);
        boolean wrong = all.length > 0 && leastGiven(returned) > all.length;
        for (int i = mostGiven(returned); i < all.length; i++) {
            wrong |= required.computeIfAbsent(
                    all[i], one -> !variant.type().component(one).mayBeMissing());
        }
        return wrong ? wrongLength(returned, variant.label(), all.length) : null;
    }

    private RecordComponent[] componentsOf(StatusSpec.Variant variant) {
        return components.computeIfAbsent(
                variant, unused -> variant.type().raw().getRecordComponents());
    }

    private static int mostGiven(Returned returned) {
        int last = returned.elements().size() - 1;
        return returned.elements().get(last).mayExpand() ? Integer.MAX_VALUE : last;
    }

    // Any element that is not a constant may be nil, and end the array.
    private static int leastGiven(Returned returned) {
        List<Node> elements = returned.elements();
        int next = 1;
        while (next < elements.size()
                && elements.get(next).isConstant()
                && !elements.get(next).origin().is(Kind.NIL)) {
            next++;
        }
        return next - 1;
    }

    private static String wrongLength(Returned returned, String type, int expected) {
        return type + " takes " + Prose.count(expected, "element") + " after the code, and this has "
                + (returned.elements().size() - 1) + ". Change one to match the other.";
    }
}
