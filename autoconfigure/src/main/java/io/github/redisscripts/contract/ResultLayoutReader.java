package io.github.redisscripts.contract;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.Reply;
import io.github.redisscripts.contract.ResultLayout.Case;
import io.github.redisscripts.contract.ResultLayout.Component;
import io.github.redisscripts.contract.ResultLayout.Part;
import io.github.redisscripts.contract.ResultLayout.Precision;
import io.github.redisscripts.contract.ResultLayout.RecordAt;
import io.github.redisscripts.contract.ResultLayout.RecordLayout;
import io.github.redisscripts.contract.types.Creator;
import io.github.redisscripts.contract.types.RecordType;
import io.github.redisscripts.contract.types.ValueType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes the {@link ResultLayout} of one result. */
final class ResultLayoutReader {

    private final List<RecordLayout> records = new ArrayList<>();
    private final Map<String, RecordAt> known = new HashMap<>();

    ResultLayout read(ResultSpec result) {
        boolean hasValue = result.kind() == ResultSpec.Kind.VALUE || result.kind() == ResultSpec.Kind.SCRIPT_RESULT;
        Part value = hasValue ? partOf(result.value()) : ResultLayout.PLAIN;
        List<Case> cases = result.statuses().stream()
                .map(status -> new Case(status.codes(), payloadOf(status)))
                .toList();
        return new ResultLayout(result.reply() != Reply.BARE, value, result.bareCodes(), cases, List.copyOf(records));
    }

    private Part partOf(ValueType type) {
        if (type.is(Optional.class)) {
            return partOf(type.argument(0));
        }
        if (type.isDocument() || type.is(byte[].class)) {
            return new ResultLayout.Single(type.type().toString(), Precision.INTEGER);
        }
        if (type.isList()) {
            return new ResultLayout.Elements(partOf(type.element()));
        }
        if (type.is(Map.class)) {
            return new ResultLayout.Entries(partOf(type.mapKey()), partOf(type.mapValue()));
        }
        RecordType record = type.record();
        if (record != null) {
            return recordOf(type, record);
        }
        return new ResultLayout.Single(
                type.type().toString(),
                type.is(BigDecimal.class)
                        ? Precision.DECIMAL
                        : type.isFractional() ? Precision.DOUBLE : Precision.INTEGER);
    }

    private RecordAt recordOf(ValueType type, RecordType record) {
        RecordAt place = known.get(type.identity());
        if (place == null) {
            // It has its place before its components are read, since one of them may be the record itself.
            place = add(new RecordLayout("", false, List.of()));
            known.put(type.identity(), place);
            List<Component> components = componentsOf(record.creator());
            records.set(place.index(), new RecordLayout(type.toString(), type.fields(), components));
        }
        return place;
    }

    private RecordAt payloadOf(StatusSpec status) {
        if (status instanceof StatusSpec.Variant variant) {
            return recordOf(variant.type(), requireNonNull(variant.type().record()));
        }
        // The payload chooses an exception's constructor, so each position keeps what any of them could take.
        List<Component> merged = new ArrayList<>();
        for (Creator constructor : status.creators()) {
            List<Component> components = componentsOf(constructor);
            for (int i = 0; i < components.size(); i++) {
                if (i == merged.size()) {
                    merged.add(components.get(i));
                } else if (!merged.get(i).part().converts()) {
                    merged.set(i, components.get(i));
                }
            }
        }
        return add(new RecordLayout(status.label(), false, List.copyOf(merged)));
    }

    private List<Component> componentsOf(Creator creator) {
        return creator.parameters().stream()
                .map(parameter -> new Component(
                        parameter.name(), partOf(parameter.type()), parameter.isRequired(), parameter.hasDefault()))
                .toList();
    }

    private RecordAt add(RecordLayout record) {
        records.add(record);
        return new RecordAt(records.size() - 1);
    }
}
