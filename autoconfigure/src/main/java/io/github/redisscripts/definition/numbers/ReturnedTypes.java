package io.github.redisscripts.definition.numbers;

import io.github.redisscripts.Reply;
import io.github.redisscripts.contract.ResultSpec;
import io.github.redisscripts.contract.StatusSpec;
import io.github.redisscripts.contract.types.Creator;
import io.github.redisscripts.contract.types.Property;
import io.github.redisscripts.contract.types.RecordType;
import io.github.redisscripts.contract.types.ValueType;
import io.github.redisscripts.lua.Destinations;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the Java types that one string of a reply may be read as. Where several layouts are possible, it takes all. */
final class ReturnedTypes {

    private final List<ValueType> found = new ArrayList<>();

    private ReturnedTypes() {}

    static List<ValueType> at(Destinations.Place place, ResultSpec result) {
        ReturnedTypes types = new ReturnedTypes();
        List<Integer> path = place.path();
        boolean hasValue = result.kind() == ResultSpec.Kind.VALUE || result.kind() == ResultSpec.Kind.SCRIPT_RESULT;
        if (result.reply() == Reply.BARE || path.isEmpty()) {
            if (hasValue) {
                types.add(result.value(), path);
            }
            return types.found;
        }
        List<Integer> inPayload = new ArrayList<>(path);
        inPayload.set(0, Math.max(Destinations.ANY_POSITION, path.get(0) - 1));
        StatusSpec written = statusOf(place.expression(), result);
        if (written == null && hasValue) {
            types.addPayload(result.value(), inPayload);
        }
        for (StatusSpec status : written != null ? List.of(written) : result.statuses()) {
            if (status instanceof StatusSpec.Variant variant) {
                types.addPayload(variant.type(), inPayload);
            } else if (status instanceof StatusSpec.Raised raised) {
                for (Creator constructor : Creator.allOf(raised.exception())) {
                    types.addAt(
                            constructor.parameters().stream()
                                    .map(Creator.Parameter::type)
                                    .toList(),
                            inPayload);
                }
            }
        }
        return types.found;
    }

    /** The status of a tuple whose code is spelled out. */
    private static @Nullable StatusSpec statusOf(Node returned, ResultSpec result) {
        Node tuple = returned.origin();
        if (!tuple.is(Kind.TABLE) || tuple.size() == 0) {
            return null;
        }
        Double number = tuple.child(0).number();
        String text = tuple.child(0).string();
        return number != null
                ? result.statusOf(number.longValue(), true)
                : text != null ? result.statusOf(text, true) : null;
    }

    /** A payload is the value itself, or the value's parts. */
    private void addPayload(ValueType type, List<Integer> path) {
        add(type, path);
        if (path.get(0) <= 1) {
            add(type, path.subList(1, path.size()));
        }
    }

    private void add(ValueType type, List<Integer> path) {
        RecordType record = type.isDocument() ? null : type.record();
        if (type.is(Optional.class)) {
            add(type.argument(0), path);
        } else if (type.is(Object.class)) {
            found.add(type);
        } else if (path.isEmpty()) {
            // A record with one component is also made from a bare value.
            found.add(
                    record != null && record.components().size() == 1
                            ? record.components().get(0).type().withoutOptional()
                            : type);
        } else if (record != null) {
            List<ValueType> components =
                    record.components().stream().map(Property::type).toList();
            addAt(components, type.fields() ? anywhere(path) : path);
        } else if (Map.class.isAssignableFrom(type.raw())) {
            add(path.get(0) % 2 == 1 ? type.mapKey() : type.mapValue(), path.subList(1, path.size()));
        } else if (type.raw().isArray() || Iterable.class.isAssignableFrom(type.raw())) {
            add(type.element(), path.subList(1, path.size()));
            if (path.size() == 1 && type.element().record() != null) {
                // Pairs in one flat array.
                add(type.element(), anywhere(path));
            }
        }
    }

    private void addAt(List<ValueType> components, List<Integer> path) {
        for (int i = 0; i < components.size(); i++) {
            if (path.get(0) == Destinations.ANY_POSITION || path.get(0) == i + 1) {
                add(components.get(i), path.subList(1, path.size()));
            }
        }
    }

    private static List<Integer> anywhere(List<Integer> path) {
        List<Integer> vague = new ArrayList<>(path);
        vague.set(0, Destinations.ANY_POSITION);
        return vague;
    }
}
