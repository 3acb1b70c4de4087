package io.github.redisscripts.contract;

import static io.github.redisscripts.contract.ArgumentShape.ELEMENT;

import io.github.redisscripts.contract.ArgumentShape.Component;
import io.github.redisscripts.contract.ArgumentShape.Components;
import io.github.redisscripts.contract.ArgumentShape.Elements;
import io.github.redisscripts.contract.ArgumentShape.Fields;
import io.github.redisscripts.contract.ArgumentShape.Pairs;
import io.github.redisscripts.contract.ArgumentShape.Value;
import io.github.redisscripts.contract.types.Property;
import io.github.redisscripts.contract.types.RecordType;
import io.github.redisscripts.contract.types.ValueType;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the shape of an {@code @Arg} from its type. */
final class ArgumentShapeReader {

    private static final Set<ChronoUnit> UNITS = EnumSet.range(ChronoUnit.NANOS, ChronoUnit.DAYS);
    private static final int MAX_DEPTH = 16;

    private final BindingContext context;
    private final Consumer<String> problems;
    private final Set<String> enclosingRecords = new HashSet<>();

    ArgumentShapeReader(BindingContext context, Consumer<String> problems) {
        this.context = context;
        this.problems = problems;
    }

    /** Whether a type is a collection, or an array other than {@code byte[]}. */
    static boolean hasElements(ValueType type) {
        return type.raw().isArray() ? type.raw() != byte[].class : Collection.class.isAssignableFrom(type.raw());
    }

    /** @param unit that of {@code @Arg}, or null */
    ArgumentShape read(CallInput input, String name, @Nullable ChronoUnit unit) {
        ArgumentShape shape = read(input.type(), new Place(input.label(), List.of(name), unit, false));
        if (unit != null && shape.values().noneMatch(value -> isTime(value.type()) && value.unit() == unit)) {
            problems.accept(
                    "The unit of " + input.label() + " would be ignored: only a Duration or an Instant has one.");
        }
        return shape;
    }

    private ArgumentShape read(ValueType declared, Place place) {
        ValueType type = declared.withoutOptional();
        // A collection that is the parameter itself spreads, whatever converters there are.
        boolean mayBeConverted = place.path().size() > 1 || declared.is(Optional.class);
        if (type.isDocument()) {
            return value(declared, place);
        }
        if (hasElements(type) || Map.class.isAssignableFrom(type.raw())) {
            return mayBeConverted && context.hasConverter(type)
                    ? value(declared, place)
                    : collection(declared, type, place);
        }
        RecordType record = type.record();
        if (record == null || record.components().isEmpty()) {
            return value(declared, place);
        }
        if (type.fields()) {
            return fields(declared, record, place);
        }
        // A converter that is added for another purpose must not break a script that reads the components.
        boolean readByComponent = record.components().stream()
                .anyMatch(component -> context.readsArgument(place.of(component).path()));
        return !readByComponent && context.hasConverter(type)
                ? value(declared, place)
                : components(declared, record, place);
    }

    private ArgumentShape collection(ValueType declared, ValueType type, Place place) {
        if (place.path().size() > MAX_DEPTH) {
            return endless(declared, place);
        }
        if (hasElements(type)) {
            return new Elements(declared, place.label(), read(type.element(), place.within("an element")));
        }
        ValueType key = type.mapKey();
        Place keyPlace = place.within("a key");
        return new Pairs(
                declared,
                place.label(),
                value(key, keyPlace, key.withoutOptional().unit()),
                value(type.mapValue(), place.within("a value")));
    }

    private ArgumentShape components(ValueType declared, RecordType record, Place place) {
        String identity = declared.withoutOptional().identity();
        if (place.path().size() > MAX_DEPTH || !enclosingRecords.add(identity)) {
            return endless(declared, place);
        }
        List<Component> components = record.components().stream()
                .map(component -> new Component(component, read(checked(component, place), place.of(component))))
                .toList();
        enclosingRecords.remove(identity);
        return new Components(declared, place.label(), components, isOptional(declared));
    }

    // A Duration or an Instant needs no unit here. It is then stored as ISO 8601 text, which is how a result reads it
    // back.
    private ArgumentShape fields(ValueType declared, RecordType record, Place place) {
        List<Component> fields = record.components().stream()
                .map(field -> {
                    Place within = new Place(place.of(field).label(), place.append(ELEMENT), null, true);
                    ValueType type = checked(field, place);
                    return new Component(
                            field, value(type, within, type.withoutOptional().unit()));
                })
                .toList();
        return new Fields(declared, place.label(), fields);
    }

    private ValueType checked(Property component, Place owner) {
        component.type().problems(owner.of(component).label()).forEach(problems);
        return component.type();
    }

    private Value endless(ValueType declared, Place place) {
        problems.accept("Type " + declared + " of " + place.label() + " contains itself, or is nested over " + MAX_DEPTH
                + " deep. Send it with @Json.");
        return value(ValueType.of(String.class), place, null);
    }

    private Value value(ValueType declared, Place place) {
        ValueType type = declared.withoutOptional();
        if (!isTime(type)) {
            return value(declared, place, null);
        }
        ChronoUnit unit = place.unit() != null ? place.unit() : type.unit();
        if (unit == null || !UNITS.contains(unit)) {
            problems.accept("The " + type + " in " + place.label() + " needs a unit from NANOS to DAYS, as in "
                    + (place.inRecord() ? "@Unit(ChronoUnit.MILLIS)." : "@Arg(unit = ChronoUnit.MILLIS)."));
        } else if (type.unit() != null && type.unit() != unit) {
            problems.accept("@Arg and @Unit give " + place.label() + " different units. Remove one of the two.");
        }
        return value(declared, place, unit);
    }

    private static Value value(ValueType declared, Place place, @Nullable ChronoUnit unit) {
        return new Value(declared, place.label(), place.path(), declared.withoutOptional(), isOptional(declared), unit);
    }

    private static boolean isTime(ValueType type) {
        return !type.isDocument() && type.isTime();
    }

    private static boolean isOptional(ValueType declared) {
        return declared.nullable() || declared.is(Optional.class);
    }

    /** @param unit that of {@code @Arg}, which reaches into collections but not into records */
    private record Place(
            String label, List<String> path, @Nullable ChronoUnit unit, boolean inRecord) {

        Place within(String part) {
            return new Place(part + " of " + label, append(ELEMENT), unit, inRecord);
        }

        Place of(Property component) {
            return new Place("component '" + component.name() + "' of " + label, append(component.name()), null, true);
        }

        List<String> append(String step) {
            return Stream.concat(path.stream(), Stream.of(step)).toList();
        }
    }
}
