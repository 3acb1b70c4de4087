package io.github.redisscripts.internal.check.rules;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.Reply;
import io.github.redisscripts.internal.check.facts.Returned;
import io.github.redisscripts.internal.check.facts.Samples;
import io.github.redisscripts.internal.check.facts.ScriptFacts;
import io.github.redisscripts.internal.contract.ResultSpec;
import io.github.redisscripts.internal.lua.values.Digits;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Finds a plain Java type that accepts everything a script returns, to suggest at the end of an error message. */
final class FittingResult {

    private FittingResult() {}

    /** A sentence to append; empty for a method with statuses, or where the script's returns are not known. */
    static String advice(ScriptFacts facts) {
        ResultSpec spec = facts.contract.result();
        Type all = facts.returns.stream()
                .map(Returned::type)
                .reduce(Type.NEVER, Type::or)
                .where(value -> !Samples.isError(value));
        if (!spec.statuses().isEmpty()
                || spec.kind() == ResultSpec.Kind.SCRIPT_RESULT
                || spec.reply() != Reply.BARE
                || spec.value().isDocument()
                || all.truthy().isNever()
                || all.has(ValueKind.UNKNOWN)) {
            return "";
        }
        String type = typeOf(all.truthy(), 0);
        boolean mayBeMissing = all.mayBeFalsy() || facts.types().mayEndWithoutReturn();
        String declaration;
        if (all.truthy().is(ValueKind.TRUE)) {
            declaration = "boolean";
        } else if (mayBeMissing) {
            declaration = "Optional<" + type + ">";
        } else {
            declaration = type.equals("Long") || type.equals("Double") ? type.toLowerCase(Locale.ROOT) : type;
        }
        boolean wrapped = spec.value().isList() && !all.has(ValueKind.TABLE);
        return (wrapped ? " RedisTemplate puts a single value in a List, and this library does not." : "")
                + " To take what the script returns, declare " + declaration + ".";
    }

    private static String typeOf(Type type, int depth) {
        if (type.all(value -> value.is(ValueKind.NUMBER) || value.is(ValueKind.TRUE))) {
            return type.first(value -> value.digits() == Digits.FRACTION) != null ? "Double" : "Long";
        }
        if (type.all(value -> value.is(ValueKind.NUMBER) || value.is(ValueKind.STRING) || isStatus(value))) {
            return "String";
        }
        if (depth > 0 || !type.all(value -> value.table() != null && !isStatus(value))) {
            return "Object";
        }
        List<Table> tables = type.values().stream()
                .map(value -> requireNonNull(value.table()))
                .toList();
        if (tables.stream().allMatch(table -> table.named().isNever())) {
            Type elements = tables.stream().map(Table::numbered).reduce(Type.NEVER, Type::or);
            String element = typeOf(elements.truthy(), depth + 1);
            return "List<" + (elements.has(ValueKind.FALSE) ? "Optional<" + element + ">" : element) + ">";
        }
        return tables.stream().allMatch(table -> table.numbered().isNever()) ? "Map<String, Object>" : "Object";
    }

    private static boolean isStatus(Value value) {
        Table table = value.table();
        return table != null
                && table.allNames().equals(Set.of("ok"))
                && table.field("ok").is(ValueKind.STRING);
    }
}
