package io.github.redisscripts.internal.contract;

import io.github.redisscripts.internal.contract.types.Property;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How an argument, or a part of an argument, is laid out in {@code ARGV}, and what Lua gets when the script reads the
 * argument by name.
 */
public sealed interface ArgumentShape {

    /** Stands for any element in a {@link Value#path}. */
    String ELEMENT = "[]";

    /** The declared type, with its {@code Optional} if it has one. */
    ValueType declared();

    /** How messages name it, such as {@code an element of parameter 'lines'}. */
    String label();

    /** The shapes directly inside. */
    List<ArgumentShape> parts();

    /** How many entries of {@code ARGV} it fills, or -1 when that depends on the value. */
    default int width() {
        return -1;
    }

    /** Whether Lua gets pairs as a table by their keys. */
    default boolean keyed() {
        return false;
    }

    /** All the single values inside, in the order of declaration. */
    default Stream<Value> values() {
        return parts().stream().flatMap(ArgumentShape::values);
    }

    /**
     * One string.
     *
     * @param path how Lua reaches it from {@code ARGV}, such as {@code lines}, {@link #ELEMENT}, {@code sku}
     * @param type the type inside the {@code Optional}
     * @param optional whether it may be absent. It is then {@code ''}, or left out at the very end of {@code ARGV} if
     *     it is not in a spread
     */
    record Value(
            ValueType declared,
            String label,
            List<String> path,
            ValueType type,
            boolean optional,
            @Nullable ChronoUnit unit)
            implements ArgumentShape {

        @Override
        public List<ArgumentShape> parts() {
            return List.of();
        }

        @Override
        public int width() {
            return 1;
        }

        @Override
        public Stream<Value> values() {
            return Stream.of(this);
        }
    }

    /**
     * A record: in Lua, a table with a field for each component.
     *
     * @param optional whether the record may be absent. It then fills no entry, and is nil in Lua
     */
    record Components(ValueType declared, String label, List<Component> components, boolean optional)
            implements ArgumentShape {

        @Override
        public List<ArgumentShape> parts() {
            return components.stream().map(Component::shape).toList();
        }

        @Override
        public int width() {
            return optional ? -1 : widthWhenPresent();
        }

        public int widthWhenPresent() {
            List<Integer> widths = parts().stream().map(ArgumentShape::width).toList();
            return widths.contains(-1) ? -1 : widths.stream().reduce(0, Integer::sum);
        }
    }

    /** A collection or an array: in Lua, an array. */
    record Elements(ValueType declared, String label, ArgumentShape element) implements ArgumentShape {

        @Override
        public List<ArgumentShape> parts() {
            return List.of(element);
        }
    }

    /**
     * A map.
     *
     * @param keyed whether Lua gets a table with the map's keys. Otherwise Lua gets an array of key, value, key, value
     */
    record Pairs(ValueType declared, String label, Value key, Value value, boolean keyed) implements ArgumentShape {

        @Override
        public List<ArgumentShape> parts() {
            return List.of(key, value);
        }
    }

    /** A {@code @Fields} record: as {@link Pairs} of its names and values, without the absent components. */
    record Fields(ValueType declared, String label, List<Component> components, boolean keyed)
            implements ArgumentShape {

        @Override
        public List<ArgumentShape> parts() {
            return components.stream().map(Component::shape).toList();
        }
    }

    /** A record's component. */
    record Component(Property property, ArgumentShape shape) {

        public String name() {
            return property.name();
        }
    }
}
