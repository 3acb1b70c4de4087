package io.github.redisscripts.internal.codec.arguments;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.internal.codec.ConversionFailure;
import io.github.redisscripts.internal.codec.ValueAdapters;
import io.github.redisscripts.internal.contract.ArgumentShape;
import io.github.redisscripts.internal.contract.ArgumentShape.Component;
import io.github.redisscripts.internal.contract.ArgumentShape.Components;
import io.github.redisscripts.internal.contract.ArgumentShape.Elements;
import io.github.redisscripts.internal.contract.ArgumentShape.Fields;
import io.github.redisscripts.internal.contract.ArgumentShape.Pairs;
import io.github.redisscripts.internal.contract.ArgumentShape.Value;
import io.github.redisscripts.internal.contract.ArgumentSpec;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.util.CollectionUtils;

/** Builds the writer of an argument from its shape. */
record ArgumentWriters(Encoders encoders, Function<Value, NumberUse> numberUses) {

    /**
     * An absent value, which is left out if it is at the end of {@code ARGV}. Compare it with {@code ==}, since an
     * empty string has the same content.
     */
    static final byte[] ABSENT = new byte[0];

    private static final byte[] EMPTY = new byte[0];

    static Collection<?> elementsOf(Object spread) {
        return spread instanceof Collection<?> collection ? collection : CollectionUtils.arrayToList(spread);
    }

    EntryWriter of(ArgumentSpec argument) {
        int index = argument.input().index();

        Writer writer = along(argument.root(), argument.route());
        return (inputs, values, sizes) -> writer.write(inputs[index], values, sizes);
    }

    /** The writer of the entry that the route leads to, for a value of the given shape. */
    private Writer along(ArgumentShape shape, List<Component> route) {
        if (route.isEmpty()) {
            return writer(shape, ABSENT);
        }
        UnaryOperator<@Nullable Object> record =
                unwrapper(shape, shape.declared().withoutOptional());
        Component step = route.get(0);
        Writer rest = along(step.shape(), route.subList(1, route.size()));
        return (value, values, sizes) -> {
            Object owner = record.apply(value);
            rest.write(owner == null ? null : read(step, owner), values, sizes);
        };
    }

    private Writer writer(ArgumentShape shape, byte[] absent) {
        if (shape instanceof Value value) {
            Function<@Nullable Object, byte[]> encoder = encoder(value, absent);
            return (given, values, sizes) -> values.add(encoder.apply(given));
        }
        UnaryOperator<@Nullable Object> unwrapper =
                unwrapper(shape, shape.declared().withoutOptional());
        Content content = contentOf(shape);
        boolean sized = !(shape instanceof Components record) || record.optional();
        return (given, values, sizes) -> {
            // The size is counted while writing, so it holds even if another thread changes the collection.
            int place = sizes != null ? sizes.size() : 0;
            if (sized && sizes != null) {
                sizes.add(0);
            }
            Object value = unwrapper.apply(given);
            int size = value == null ? 0 : content.write(value, values, sizes);
            if (sized && sizes != null) {
                sizes.set(place, size);
            }
        };
    }

    private Content contentOf(ArgumentShape shape) {
        if (shape instanceof Elements elements) {
            return elements(writer(elements.element(), EMPTY));
        }
        if (shape instanceof Pairs pairs) {
            return pairs(writer(pairs.key(), EMPTY), writer(pairs.value(), EMPTY));
        }
        return shape instanceof Fields fields
                ? fields(fields.components())
                : components(((Components) shape).components());
    }

    private static Content elements(Writer element) {
        return (collection, values, sizes) -> {
            int count = 0;
            for (Object value : elementsOf(collection)) {
                element.write(value, values, sizes);
                count++;
            }
            return count;
        };
    }

    private static Content pairs(Writer keys, Writer mapped) {
        return (map, values, sizes) -> {
            int before = values.size();
            ((Map<?, ?>) map).forEach((key, value) -> {
                keys.write(key, values, sizes);
                mapped.write(value, values, sizes);
            });
            return values.size() - before;
        };
    }

    private Content fields(List<Component> fields) {
        List<byte[]> names =
                fields.stream().map(field -> field.name().getBytes(UTF_8)).toList();
        List<Function<@Nullable Object, byte[]>> encoders = fields.stream()
                .map(field -> encoder((Value) field.shape(), ABSENT))
                .toList();
        return (record, values, sizes) -> {
            int before = values.size();
            for (int i = 0; i < fields.size(); i++) {
                byte[] value = encoders.get(i).apply(read(fields.get(i), record));
                if (value != ABSENT) {
                    values.add(names.get(i));
                    values.add(value);
                }
            }
            return values.size() - before;
        };
    }

    private Content components(List<Component> components) {
        List<Writer> writers = components.stream()
                .map(component -> writer(component.shape(), EMPTY))
                .toList();
        return (record, values, sizes) -> {
            for (int i = 0; i < components.size(); i++) {
                writers.get(i).write(read(components.get(i), record), values, sizes);
            }
            return 1;
        };
    }

    /** Encodes one value, and names it in a failure. */
    private Function<@Nullable Object, byte[]> encoder(Value value, byte[] absent) {
        ValueType type = encoders.converted(value.type());
        Encoder encoder = numberUses.apply(value).guard(encoders.ofArgument(type, value.unit(), value.label()), type);
        UnaryOperator<@Nullable Object> unwrapper = unwrapper(value, type);
        return given -> {
            Object present = unwrapper.apply(given);
            try {
                return present == null ? absent : encoder.encode(present);
            } catch (ConversionFailure ex) {
                throw ex.in(value.label());
            }
        };
    }

    /**
     * Takes a value out of its {@code Optional} and its Kotlin value class. Returns null for an optional value that is
     * absent.
     */
    private static UnaryOperator<@Nullable Object> unwrapper(ArgumentShape shape, ValueType inner) {
        boolean inOptional = shape.declared().is(Optional.class);
        return given -> {
            Object value = inOptional && given != null ? ((Optional<?>) given).orElse(null) : given;
            try {
                value = ValueAdapters.toJava(inner, value);
            } catch (ConversionFailure ex) {
                throw ex.in(shape.label());
            }
            if (value == null && !shape.declared().nullable() && (given == null || !inOptional)) {
                throw new ConversionFailure(shape.label() + " is null");
            }
            return value;
        };
    }

    private static @Nullable Object read(Component component, Object record) {
        try {
            return component.property().read(record);
        } catch (RuntimeException ex) {
            throw new ConversionFailure(component.shape().label() + " could not be read", ex);
        }
    }

    private interface Writer {
        void write(@Nullable Object value, List<byte[]> values, @Nullable List<Integer> sizes);
    }

    /** Writes a value that is present, and returns the length of its Lua array, or 1 for a record. */
    private interface Content {
        int write(Object value, List<byte[]> values, @Nullable List<Integer> sizes);
    }
}
