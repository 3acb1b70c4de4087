package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.Reply;
import io.github.redisscripts.internal.check.facts.Returned;
import io.github.redisscripts.internal.check.facts.ReturnedCode;
import io.github.redisscripts.internal.check.facts.Samples;
import io.github.redisscripts.internal.check.facts.Wording;
import io.github.redisscripts.internal.contract.ResultSpec;
import io.github.redisscripts.internal.contract.StatusSpec;
import io.github.redisscripts.internal.lua.Bytes;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A code that the script returns and the method gives no meaning, and one that it declares and can never get. */
final class UnmappedStatusRule extends Rule {

    @Override
    void visitScript() {
        ResultSpec spec = facts.contract.result();
        if (spec.kind() == ResultSpec.Kind.SCRIPT_RESULT) {
            return;
        }
        for (ReturnedCode returned : ReturnedCode.in(facts)) {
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
                .forEach(status -> checkReachable(status));
    }

    /** Finds a code that the script does return, but where the method does not look for it. */
    private void checkReachable(StatusSpec status) {
        if (ReturnedCode.in(facts).stream().anyMatch(returned -> status.equals(returned.status()))) {
            return;
        }
        for (Returned returned : facts.returns) {
            for (Value value : returned.type().values()) {
                String remedy = remedyIfHidden(value, status);
                if (remedy != null) {
                    warning(
                            returned.node(),
                            status.label() + " is never raised for this, though it has its code, " + status.codes()
                                    + ". " + remedy);
                }
            }
        }
    }

    private static @Nullable String remedyIfHidden(Value value, StatusSpec status) {
        Table table = value.table();
        if (table == null) {
            String text = value.string();
            boolean quoted = text != null
                    && value.isLiteral()
                    && text.matches("-?[0-9]{1,9}")
                    && status.codes().contains(Long.parseLong(text));
            return quoted && status.bare() == StatusSpec.BareCodes.ALL
                    ? "Return it as a number, or declare text = \"" + text + "\"."
                    : null;
        }
        Predicate<Type> isCode = type -> type.certain().isLiteral()
                && ReturnedCode.codeOf(type.certain()) instanceof Long code
                && code < 0
                && status.codes().contains(code);
        if (!Samples.isPlain(table) || Samples.isResult(table)) {
            return null;
        }
        if (table.names().stream().map(name -> table.field(Bytes.toText(name))).anyMatch(isCode)) {
            return "A code has no name. Return it alone, or return RESULT." + status.label() + ".";
        }
        return table.elements().stream().skip(1).anyMatch(isCode) && !isCode.test(table.element(1))
                ? "Return it alone, or as the first element."
                : null;
    }

    private static boolean isSuccess(ReturnedCode returned, ResultSpec spec) {
        return spec.kind() != ResultSpec.Kind.STATUS_TYPE
                && (returned.code().equals(0L)
                        || (returned.form() == ReturnedCode.Form.BARE
                                && returned.code().equals("OK")));
    }

    // Where negative numbers mean failure, one more would reach the caller as a value.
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
        String remedy = statusType
                ? "Add a " + (spec.value().raw().isEnum() ? "constant" : "record") + " with @Status(" + code
                        + "), or an @OnStatus."
                : "Add @OnStatus(" + (text ? "" : "code = ") + code + ", raise = ...).";
        return (statusType && !raises ? spec.value() : "The method") + " declares " + Wording.list(declared)
                + (returned.at().isConstant() ? "" : ", and this may be " + returned.text()) + ". " + remedy;
    }
}
