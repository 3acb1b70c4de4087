package io.github.redisscripts.check;

import io.github.redisscripts.contract.ResultSpec;
import io.github.redisscripts.contract.StatusSpec;
import io.github.redisscripts.lua.Result.Shape;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A code that the script returns and the method gives no meaning. */
final class UnmappedStatusRule implements Rule {

    @Override
    public String id() {
        return "unmapped-status";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        ResultSpec spec = subject.contract().result();
        if (spec.kind() == ResultSpec.Kind.SCRIPT_RESULT) {
            return;
        }
        for (Returned returned : subject.returns()) {
            Object code = returned.code();
            // An error reply needs no declaration, and a reply of the wrong shape has its own rule.
            if (code == null || returned.status() != null || returned.shape() != expectedShape(returned)) {
                continue;
            }
            if (returned.tuple() || spec.kind() != ResultSpec.Kind.VALUE) {
                if (!isSuccess(returned, spec)
                        && (returned.tuple() || !spec.statuses().isEmpty())) {
                    findings.add(returned.isCertain(), returned.codeNode(), message(returned, spec));
                }
            } else if (code instanceof Long number && number < 0) {
                checkBareValue(returned, spec, findings);
            }
        }
    }

    private static Shape expectedShape(Returned returned) {
        return returned.tuple() ? Shape.ARRAY : Shape.SCALAR;
    }

    private static boolean isSuccess(Returned returned, ResultSpec spec) {
        return spec.kind() != ResultSpec.Kind.STATUS_TYPE
                && (Long.valueOf(0).equals(returned.code()) || (!returned.tuple() && "OK".equals(returned.code())));
    }

    // Where negative numbers mean failure, one more would reach the caller as a value.
    private static void checkBareValue(Returned returned, ResultSpec spec, Findings findings) {
        for (StatusSpec status : spec.statuses()) {
            if (status.codes().ranges().stream().anyMatch(range -> range.from() < 0)) {
                boolean ownCode = !(status instanceof StatusSpec.Raised raised && raised.fromInterface());
                findings.add(
                        ownCode && returned.isCertain(),
                        returned.codeNode(),
                        status.codes() + " raises " + status.label() + ", but " + returned.codeText()
                                + " would reach the caller as a value. Add an @OnStatus for it.");
                return;
            }
        }
    }

    private static String message(Returned returned, ResultSpec spec) {
        boolean statusType = spec.kind() == ResultSpec.Kind.STATUS_TYPE;
        Set<String> declared = new LinkedHashSet<>(statusType ? List.of() : List.of("0"));
        boolean raises = false;
        for (StatusSpec status : spec.statuses()) {
            status.codes().ranges().forEach(range -> declared.add(range.toString()));
            status.codes().texts().forEach(text -> declared.add("'" + text + "'"));
            raises |= status instanceof StatusSpec.Raised;
        }
        boolean text = returned.code() instanceof String;
        String code = text ? "text = \"" + returned.code() + "\"" : returned.codeText();
        String remedy = statusType
                ? "Add a " + (spec.value().raw().isEnum() ? "constant" : "record") + " with @Status(" + code
                        + "), or an @OnStatus."
                : "Add @OnStatus(" + (text ? "" : "code = ") + code + ", raise = ...).";
        return (statusType && !raises ? spec.value() : "The method") + " declares " + Prose.list(List.copyOf(declared))
                + ". " + remedy;
    }
}
