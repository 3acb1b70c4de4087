package io.github.redisscripts.contract;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a method's result type expects what in a reply: numbers with fractions, records and maps. It is plain data, and
 * is all that the Lua around a script knows of the type.
 *
 * @param tuples whether an array is a tuple, {@code {code, payload...}}
 * @param value a bare reply, and the payload of a code that no case declares
 * @param bareCodes the bare replies that are codes, and not values
 * @param cases in the order in which they are tried
 * @param records what each {@link RecordAt} stands for, so that a record may contain itself
 */
public record ResultLayout(
        boolean tuples, Part value, StatusCodes bareCodes, List<Case> cases, List<RecordLayout> records) {

    /** Stands in a reply for a component that was not named, and whose Kotlin default applies. */
    public static final String DEFAULT = "redis-scripts:default";

    /** Takes whatever Redis makes of a value. */
    public static final Part PLAIN = new Single(Object.class.getName(), Precision.INTEGER);

    public static ResultLayout of(ResultSpec result) {
        return new ResultLayoutReader().read(result);
    }

    /** Null unless the part is a record. */
    public @Nullable RecordLayout recordOf(@Nullable Part part) {
        return part instanceof RecordAt record ? records.get(record.index()) : null;
    }

    /** The record of two components that a list also takes in flat pairs, as {@code WITHSCORES} gives them; or null. */
    public @Nullable RecordLayout pairOf(Elements list) {
        RecordLayout record = recordOf(list.element());
        return record != null && !record.fields() && record.components().size() == 2 ? record : null;
    }

    /** Whether a {@code BigDecimal} is read from any part of a reply. */
    public boolean hasDecimal() {
        return hasDecimal(value)
                || records.stream()
                        .flatMap(record -> record.components().stream())
                        .anyMatch(component -> hasDecimal(component.part()));
    }

    private static boolean hasDecimal(Part part) {
        return (part instanceof Single single && single.precision() == Precision.DECIMAL)
                || (part instanceof Elements list && hasDecimal(list.element()))
                || (part instanceof Entries map && (hasDecimal(map.key()) || hasDecimal(map.value())));
    }

    /** Whether a case has a payload with more than what Redis sends by itself. */
    public boolean convertsPayloads() {
        return cases.stream().anyMatch(this::converts);
    }

    public boolean converts(Case status) {
        RecordLayout payload = records.get(status.payload().index());
        return payload.fields()
                || payload.components().stream()
                        .anyMatch(component -> component.part().converts());
    }

    /** A reply, or an element of one. */
    public sealed interface Part {

        /** Whether it takes a fraction or a table with names, which Redis would cut short. */
        default boolean converts() {
            return true;
        }
    }

    /** One string or number. */
    public record Single(String type, Precision precision) implements Part {
        @Override
        public boolean converts() {
            return precision != Precision.INTEGER;
        }
    }

    /** A collection or an array. */
    public record Elements(Part element) implements Part {
        @Override
        public boolean converts() {
            return element.converts();
        }
    }

    /** A map. */
    public record Entries(Part key, Part value) implements Part {}

    /** One of the {@link #records}. */
    public record RecordAt(int index) implements Part {}

    /** What a type gets of a Lua number. */
    public enum Precision {
        /** What Redis sends: the number without its fraction. */
        INTEGER,
        /** Every digit. */
        DOUBLE,
        /** The text that the script would make of it. */
        DECIMAL
    }

    /**
     * A record, or the payload of a case.
     *
     * @param fields whether it is read from pairs of a name and a value, and not by position
     */
    public record RecordLayout(String name, boolean fields, List<Component> components) {}

    /** A component of a record. It is {@code required} if a reply must have it. */
    public record Component(String name, Part part, boolean required, boolean hasDefault) {}

    /** A status, and what follows its code in a tuple. */
    public record Case(StatusCodes codes, RecordAt payload) {}
}
