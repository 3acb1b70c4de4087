package io.github.redisscripts.internal.contract;

import static io.github.redisscripts.internal.contract.ArgumentShape.ELEMENT;

import io.github.redisscripts.internal.contract.ArgumentShape.Component;
import io.github.redisscripts.internal.contract.ArgumentShape.Components;
import io.github.redisscripts.internal.contract.ArgumentShape.Elements;
import io.github.redisscripts.internal.contract.ArgumentShape.Fields;
import io.github.redisscripts.internal.contract.ArgumentShape.Pairs;
import io.github.redisscripts.internal.contract.ArgumentShape.Value;
import io.github.redisscripts.internal.contract.types.Property;
import io.github.redisscripts.internal.contract.types.RecordType;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Date;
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
        ArgumentShape shape = read(input.type(), new Part(input.label(), List.of(name), unit, false));
        if (unit != null && shape.values().noneMatch(value -> value.unit() == unit)) {
            problems.accept("The unit of " + input.label() + " would be ignored. "
                    + input.type().whyNoUnit());
        }
        return shape;
    }

    private ArgumentShape read(ValueType declared, Part part) {
        ValueType type = declared.withoutOptional();
        // A collection that is the parameter itself spreads, whatever converters there are.
        boolean mayBeConverted = part.path().size() > 1 || declared.is(Optional.class);
        if (type.isDocument()) {
            return value(declared, part);
        }
        if (hasElements(type) || Map.class.isAssignableFrom(type.raw())) {
            return mayBeConverted && context.hasConverter(type)
                    ? value(declared, part)
                    : collection(declared, type, part);
        }
        RecordType record = type.record();
        if (record == null || record.components().isEmpty()) {
            return value(declared, part);
        }
        if (type.fields()) {
            return fields(declared, record, part);
        }
        // A converter that is added for another purpose must not break a script that reads the components.
        boolean readByComponent = record.components().stream()
                .anyMatch(component -> context.readsArgument(part.of(component).path()));
        return !readByComponent && context.hasConverter(type)
                ? value(declared, part)
                : components(declared, record, part);
    }

    private ArgumentShape collection(ValueType declared, ValueType type, Part part) {
        if (part.path().size() > MAX_DEPTH) {
            return endless(declared, part);
        }
        if (hasElements(type)) {
            return new Elements(declared, part.label(), read(type.element(), part.within("an element")));
        }
        ValueType key = type.mapKey();
        Part keyPart = part.within("a key");
        return new Pairs(
                declared,
                part.label(),
                value(key, keyPart, key.withoutOptional().unit()),
                value(type.mapValue(), part.within("a value")),
                isKeyed(part));
    }

    private ArgumentShape components(ValueType declared, RecordType record, Part part) {
        String identity = declared.withoutOptional().identity();
        if (part.path().size() > MAX_DEPTH || !enclosingRecords.add(identity)) {
            return endless(declared, part);
        }
        List<Component> components = record.components().stream()
                .map(component -> new Component(component, read(checked(component, part), part.of(component))))
                .toList();
        enclosingRecords.remove(identity);
        return new Components(declared, part.label(), components, isOptional(declared));
    }

    // A time with no unit is stored as ISO 8601 text here, which a result can read back.
    private ArgumentShape fields(ValueType declared, RecordType record, Part part) {
        List<Component> fields = record.components().stream()
                .map(field -> {
                    Part within = new Part(part.of(field).label(), part.append(ELEMENT), null, true);
                    ValueType type = checked(field, part);
                    return new Component(
                            field, value(type, within, type.withoutOptional().unit()));
                })
                .toList();
        return new Fields(declared, part.label(), fields, isKeyed(part));
    }

    private boolean isKeyed(Part part) {
        return context.readsByKey(
                part.path(),
                problem -> problems.accept("It is unclear how the script wants " + part.label() + ": " + problem));
    }

    private ValueType checked(Property component, Part owner) {
        component.type().problems(owner.of(component).label()).forEach(problems);
        return component.type();
    }

    private Value endless(ValueType declared, Part part) {
        problems.accept("Type " + declared + " of " + part.label() + " contains itself, or is nested over " + MAX_DEPTH
                + " deep. Send it with @Json.");
        return value(ValueType.of(String.class), part, null);
    }

    private Value value(ValueType declared, Part part) {
        ValueType type = declared.withoutOptional();
        ChronoUnit unit = part.unit() != null ? part.unit() : type.unit();
        // Without a unit, the types with a zone are ISO 8601 text, and a Date may have a converter.
        boolean isText = unit == null && !type.isTime() && (!type.is(Date.class) || context.hasConverter(type));
        if (type.isDocument() || !type.takesUnit() || isText) {
            return value(declared, part, null);
        }
        if (unit == null || !UNITS.contains(unit)) {
            problems.accept("The " + type + " in " + part.label() + " needs a unit from NANOS to DAYS, as in "
                    + (part.inRecord() ? "@Unit(ChronoUnit.MILLIS)." : "@Arg(unit = ChronoUnit.MILLIS)."));
        } else if (type.unit() != null && type.unit() != unit) {
            problems.accept("@Arg and @Unit give " + part.label() + " different units. Remove one of the two.");
        }
        return value(declared, part, unit);
    }

    private static Value value(ValueType declared, Part part, @Nullable ChronoUnit unit) {
        return new Value(declared, part.label(), part.path(), declared.withoutOptional(), isOptional(declared), unit);
    }

    private static boolean isOptional(ValueType declared) {
        return declared.nullable() || declared.is(Optional.class);
    }

    /**
     * A parameter or a part of a parameter. The unit of its {@code @Arg} reaches into collections, but not into
     * records.
     */
    private record Part(
            String label, List<String> path, @Nullable ChronoUnit unit, boolean inRecord) {

        Part within(String description) {
            return new Part(description + " of " + label, append(ELEMENT), unit, inRecord);
        }

        Part of(Property component) {
            return new Part("component '" + component.name() + "' of " + label, append(component.name()), null, true);
        }

        List<String> append(String step) {
            return Stream.concat(path.stream(), Stream.of(step)).toList();
        }
    }
}
