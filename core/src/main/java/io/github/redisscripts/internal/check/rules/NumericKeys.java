package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.codec.replies.MapDecoder;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.Field;
import io.github.redisscripts.internal.lua.Statement.For;
import io.github.redisscripts.internal.lua.Variable;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.util.List;

/** Finds a returned table whose keys are ids that may be the numbers 1 to n. A {@code Map} would read it as pairs. */
record NumericKeys(Rule rule, Table table, MapDecoder map) {

    void check() {
        if (table.numbered().isNever() || table.reply() != null) {
            return;
        }
        String message = "If this table's keys are 1 to n, it is an array, and " + map.type()
                + " reads an array as keys and values in turn. Make the key a string, with tostring.";
        if (table.site() instanceof TableConstructor written
                && written.elements().isEmpty()) {
            written.items().stream()
                    .map(item -> ((Field) item).key())
                    .filter(key -> isId(key)
                            || (map.key().type().isNumber() && Double.valueOf(1).equals(key.number())))
                    .findFirst()
                    .ifPresent(key -> rule.error(key, message));
        }
        List<Index> writes = rule.facts.assignmentsTo(table).stream()
                .filter(write -> rule.typeOf(write.key()).mayBe(ValueKind.NUMBER))
                .toList();
        for (Index write : writes) {
            Variable counter = write.key().variable();
            if (isId(write.key())) {
                rule.error(write.key(), message);
            } else if (writes.size() == 1
                    && rule.typeOf(write.key()).has(ValueKind.NUMBER)
                    && counter != null
                    && counter.declaredBy() instanceof For) {
                // One write for each turn of a loop may also copy an array of pairs.
                rule.warning(write.key(), message);
            }
        }
    }

    /** Whether a key may be a number from the script's input or from Redis, as opposed to a position that it counts. */
    private boolean isId(Expression key) {
        Type type = rule.typeOf(key);
        Expression origin = key.origin();
        Variable variable = origin.variable();
        boolean isElement = variable != null
                && variable.declaredBy() instanceof For loop
                && loop.variables().get(0) != variable.declaration();
        boolean isData = type.first(value -> value.is(ValueKind.NUMBER) && value.origin() != null) != null;
        return isData
                || (type.mayBe(ValueKind.NUMBER) && (origin instanceof Call || origin instanceof Index || isElement));
    }
}
