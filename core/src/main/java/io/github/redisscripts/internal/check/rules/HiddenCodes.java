package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.Returned;
import io.github.redisscripts.internal.check.facts.ReturnedCode;
import io.github.redisscripts.internal.check.facts.Samples;
import io.github.redisscripts.internal.contract.StatusSpec;
import io.github.redisscripts.internal.lua.Bytes;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds a declared code that the script returns in a place or a form in which the method does not look for it. */
record HiddenCodes(Rule rule) {

    void check(StatusSpec status) {
        if (rule.facts.returnedCodes().stream().anyMatch(returned -> status.equals(returned.status()))) {
            return;
        }
        for (Returned returned : rule.facts.returns) {
            for (Value value : returned.type().values()) {
                String remedy = remedyIfHidden(value, status);
                if (remedy != null) {
                    rule.warning(
                            returned.node(),
                            status.label() + " is never raised for this reply, although the reply contains its code, "
                                    + status.codes() + ". " + remedy);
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
}
