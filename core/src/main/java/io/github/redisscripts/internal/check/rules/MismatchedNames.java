package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.ResultNames;
import io.github.redisscripts.internal.codec.replies.Decoder;
import io.github.redisscripts.internal.codec.replies.RecordDecoder;
import io.github.redisscripts.internal.lua.Bytes;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.Field;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.util.Deque;
import java.util.List;

/** Finds a field of a returned table that the record lacks, or a required component that the table lacks. */
record MismatchedNames(Rule rule, Table table, boolean proven) {

    /** Reports the first wrong name, and returns whether there is one. Adds the table's values to the queue. */
    boolean report(ReplyPart part, Deque<ReplyPart> pending) {
        RecordDecoder record = part.place().recordFor(table);
        if (record == null) {
            pending.add(new ReplyPart(part.at(), table.named(), part.place().values()));
            return false;
        }
        List<String> names = record.parts().stream().map(Decoder.Part::name).toList();
        for (String bytes : table.allNames()) {
            String name = Bytes.toText(bytes);
            if (!names.contains(name)) {
                rule.report(proven, fieldOf(name, part), ResultNames.unknownField(record.name(), name, names));
                return true;
            }
        }
        for (Decoder.Part component : record.parts()) {
            Type field = table.field(component.name());
            if (component.required() && field.is(ValueKind.NIL)) {
                rule.report(proven, part.at(), ResultNames.missingField(record.name(), component.name()));
                return true;
            }
            pending.add(new ReplyPart(
                    fieldOf(component.name(), part), field, part.place().field(component)));
        }
        return false;
    }

    private LuaNode fieldOf(String name, ReplyPart around) {
        Field field = table.site() instanceof TableConstructor constructor ? constructor.field(Bytes.of(name)) : null;
        return field != null ? field : around.at();
    }
}
