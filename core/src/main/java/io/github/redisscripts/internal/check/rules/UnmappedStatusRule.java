package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.Reply;
import io.github.redisscripts.internal.check.facts.ReturnedCode;
import io.github.redisscripts.internal.check.facts.Wording;
import io.github.redisscripts.internal.contract.ResultSpec;
import io.github.redisscripts.internal.contract.StatusSpec;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds a returned code that the method does not declare, and a declared code that the method can never get. */
final class UnmappedStatusRule extends Rule {

    @Override
    void visitScript() {
        ResultSpec spec = facts.contract.result();
        if (spec.kind() == ResultSpec.Kind.SCRIPT_RESULT) {
            return;
        }
        for (ReturnedCode returned : facts.returnedCodes()) {
            // An error reply needs no declaration.
            if (returned.status() != null || returned.form() == ReturnedCode.Form.ERROR) {
                continue;
            }
            boolean tuple = returned.form() == ReturnedCode.Form.TUPLE;
            if (tuple || spec.kind() != ResultSpec.Kind.VALUE) {
                if (!isSuccess(returned, spec) && (tuple || !spec.statuses().isEmpty())) {
                    report(returned.isCertain(facts), returned.at(), message(returned, spec));
                }
            } else if (returned.code() instanceof Long number && number < 0) {
                checkBareValue(returned);
            }
        }
        spec.statuses().stream()
                .filter(status -> status instanceof StatusSpec.Raised && spec.reply() != Reply.AUTO)
                .forEach(new HiddenCodes(this)::check);
    }

    private static boolean isSuccess(ReturnedCode returned, ResultSpec spec) {
        return spec.kind() != ResultSpec.Kind.STATUS_TYPE
                && (returned.code().equals(0L)
                        || (returned.form() == ReturnedCode.Form.BARE
                                && returned.code().equals("OK")));
    }

    // Where negative numbers mean failure, an undeclared negative number would reach the caller as a value.
    private void checkBareValue(ReturnedCode returned) {
        for (StatusSpec status : facts.contract.result().statuses()) {
            if (status.bare() != StatusSpec.BareCodes.NONE
                    && status.codes().ranges().stream().anyMatch(range -> range.from() < 0)) {
                boolean ownCode = status.bare() == StatusSpec.BareCodes.ALL;
                report(
                        ownCode && returned.isCertain(facts),
                        returned.at(),
                        status.codes() + " raises " + status.label() + ", but " + returned.text()
                                + " would reach the caller as a value. Add an @OnStatus for it.");
                return;
            }
        }
    }

    private static String message(ReturnedCode returned, ResultSpec spec) {
        boolean statusType = spec.kind() == ResultSpec.Kind.STATUS_TYPE;
        Set<String> declared = new LinkedHashSet<>(statusType ? List.of() : List.of("0"));
        boolean raises = false;
        for (StatusSpec status : spec.statuses()) {
            status.codes().ranges().forEach(range -> declared.add(range.toString()));
            status.codes().texts().forEach(text -> declared.add("'" + text + "'"));
            raises |= status instanceof StatusSpec.Raised;
        }
        boolean text = returned.code() instanceof String;
        String code = text ? "text = \"" + returned.code() + "\"" : returned.text();
        String remedy;
        if (statusType) {
            String member = spec.value().raw().isEnum() ? "constant" : "record";
            remedy = "Add a " + member + " with @Status(" + code + "), or an @OnStatus.";
        } else {
            remedy = "Add @OnStatus(" + (text ? "" : "code = ") + code + ", raise = ...).";
        }
        String owner = statusType && !raises ? spec.value().toString() : "The method";
        String possibleCode = returned.at().isConstant() ? "" : ", and this may be " + returned.text();
        return owner + " declares " + Wording.list(declared) + possibleCode + ". " + remedy;
    }
}
