package io.github.redisscripts.check.replies;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.contract.ResultLayout;
import io.github.redisscripts.contract.ResultLayout.Component;
import io.github.redisscripts.contract.ResultLayout.Part;
import io.github.redisscripts.contract.ResultLayout.RecordLayout;
import io.github.redisscripts.lua.values.Table;
import io.github.redisscripts.lua.values.Type;
import io.github.redisscripts.lua.values.Value;
import io.github.redisscripts.lua.values.ValueKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place in a reply, and what the result type expects there.
 *
 * @param part null where that depends on the run, so that anything may be right
 * @param whole whether it is the reply itself
 */
public record Place(ResultLayout layout, @Nullable Part part, boolean whole) {

    static final int ANY_INDEX = -1;

    public static Place ofReply(ResultLayout layout) {
        return new Place(layout, layout.value(), true);
    }

    boolean keepsFractions() {
        return part == null || (part instanceof ResultLayout.Single && part.converts());
    }

    public @Nullable RecordLayout record() {
        return layout.recordOf(part);
    }

    /** Whether the table has only names, and they are read here. An error is not, nor the status of a command. */
    boolean readsNamesOf(Table table) {
        RecordLayout record = record();
        if ((part != null && record == null && !(part instanceof ResultLayout.Entries))
                || !table.numbered().isNever()
                || table.named().isNever()
                || table.reply() != null
                || (table.allNames().contains("err") && table.field("err").mayBe(ValueKind.STRING))) {
            return false;
        }
        boolean status = table.allNames().contains("ok") && table.field("ok").mayBe(ValueKind.STRING);
        return record == null || has("ok") || !status;
    }

    public boolean has(String name) {
        RecordLayout record = record();
        return record != null
                && record.components().stream()
                        .anyMatch(component -> component.name().equals(name));
    }

    public Place of(Component component) {
        return at(component.part());
    }

    /** The place of a map's values. */
    public Place values() {
        return at(part instanceof ResultLayout.Entries map ? map.value() : null);
    }

    /** The place of an array's element, counted from 0. */
    public Place element(Table array, int index) {
        if (whole && layout.tuples()) {
            return index == 0 ? at(ResultLayout.PLAIN) : payload(array, index == ANY_INDEX ? index : index - 1);
        }
        RecordLayout record = record();
        if (record != null) {
            return among(partsOf(record), record.fields() ? ANY_INDEX : index);
        }
        if (part instanceof ResultLayout.Elements list) {
            RecordLayout pair = layout.pairOf(list);
            Type first = array.element(1);
            return pair == null || first.has(ValueKind.TABLE)
                    ? at(list.element())
                    : first.has(ValueKind.UNKNOWN) ? at(null) : among(partsOf(pair), index);
        }
        return part instanceof ResultLayout.Entries map
                ? among(List.of(map.key(), map.value()), index)
                : at(part == null ? null : ResultLayout.PLAIN);
    }

    private Place payload(Table tuple, int index) {
        Value first = tuple.element(1).single();
        Object code = first == null ? null : ReturnedCode.codeOf(first);
        if (code == null || index == ANY_INDEX) {
            return at(layout.convertsPayloads() || layout.value().converts() ? null : ResultLayout.PLAIN);
        }
        for (ResultLayout.Case status : layout.cases()) {
            if (status.codes().has(code)) {
                RecordLayout record = requireNonNull(layout.recordOf(status.payload()));
                return record.fields()
                        ? at(tuple.elements().size() == 2 ? status.payload() : null)
                        : among(partsOf(record), index);
            }
        }
        return at(layout.value());
    }

    private static List<Part> partsOf(RecordLayout record) {
        return record.components().stream().map(Component::part).toList();
    }

    /** One of several parts that take turns. */
    private Place among(List<Part> parts, int index) {
        if (parts.stream().noneMatch(Part::converts)) {
            return at(ResultLayout.PLAIN);
        }
        return at(index == ANY_INDEX ? null : parts.get(index % parts.size()));
    }

    private Place at(@Nullable Part inner) {
        return new Place(layout, inner, false);
    }
}
