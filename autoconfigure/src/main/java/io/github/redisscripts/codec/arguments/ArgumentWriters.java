package io.github.redisscripts.codec.arguments;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.codec.ConversionFailure;
import io.github.redisscripts.contract.ArgumentShape;
import io.github.redisscripts.contract.ArgumentShape.Component;
import io.github.redisscripts.contract.ArgumentShape.Components;
import io.github.redisscripts.contract.ArgumentShape.Elements;
import io.github.redisscripts.contract.ArgumentShape.Fields;
import io.github.redisscripts.contract.ArgumentShape.Pairs;
import io.github.redisscripts.contract.ArgumentShape.Value;
import io.github.redisscripts.contract.ArgumentSpec;
import io.github.redisscripts.contract.types.ValueType;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.CollectionUtils;

/** Builds the writer of an argument from its shape. */
final class ArgumentWriters {

    /**
     * An absent value, which is left out if it is at the end of {@code ARGV}. Compare it with {@code ==}, since an
     * empty string has the same content.
     */
    static final byte[] ABSENT = new byte[0];

    private static final byte[] EMPTY = new byte[0];

    private final Encoders encoders;
    private final Function<Value, NumberUse> numberUses;

    ArgumentWriters(Encoders encoders, Function<Value, NumberUse> numberUses) {
        this.encoders = encoders;
        this.numberUses = numberUses;
    }

    static Collection<?> elementsOf(Object spread) {
        return spread instanceof Collection<?> collection ? collection : CollectionUtils.arrayToList(spread);
    }

    EntryWriter of(ArgumentSpec argument) {
        int index = argument.input().index();
        if (argument.root() instanceof Value value) {
            // Nearly every argument is a single value, so this case avoids the indirection below.
            ValueEncoder encoder = encoder(value, ABSENT);
            return (inputs, values, sizes) -> values.add(encoder.encode(inputs[index]));
        }
        Writer writer = along(argument.root(), argument.route());
        return (inputs, values, sizes) -> writer.write(inputs[index], values, sizes);
    }

    /** The writer of the entry that the route leads to, for a value of the given shape. */
    private Writer along(ArgumentShape shape, List<Component> route) {
        if (route.isEmpty()) {
            return writer(shape, ABSENT);
        }
        Unwrapper record = unwrapper(shape);
        Component step = route.get(0);
        Writer rest = along(step.shape(), route.subList(1, route.size()));
        return (value, values, sizes) -> {
            Object owner = record.unwrap(value);
            rest.write(owner == null ? null : read(step, owner), values, sizes);
        };
    }

    private Writer writer(ArgumentShape shape, byte[] absent) {
        if (shape instanceof Value value) {
            ValueEncoder encoder = encoder(value, absent);
            return (given, values, sizes) -> values.add(encoder.encode(given));
        }
        Unwrapper unwrapper = unwrapper(shape);
        Content content = contentOf(shape);
        boolean sized = !(shape instanceof Components record) || record.optional();
        return (given, values, sizes) -> {
            // The size is counted while writing, so it holds even if another thread changes the collection.
            int place = sizes != null ? sizes.size() : 0;
            if (sized && sizes != null) {
                sizes.add(0);
            }
            Object value = unwrapper.unwrap(given);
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
            return pairs(encoder(pairs.key(), EMPTY), encoder(pairs.value(), EMPTY));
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

    private static Content pairs(ValueEncoder keys, ValueEncoder mapped) {
        return (map, values, sizes) -> {
            int before = values.size();
            ((Map<?, ?>) map).forEach((key, value) -> {
                values.add(keys.encode(key));
                values.add(mapped.encode(value));
            });
            return values.size() - before;
        };
    }

    private Content fields(List<Component> fields) {
        List<byte[]> names =
                fields.stream().map(field -> field.name().getBytes(UTF_8)).toList();
        List<ValueEncoder> encoders = fields.stream()
                .map(field -> encoder((Value) field.shape(), ABSENT))
                .toList();
        return (record, values, sizes) -> {
            int before = values.size();
            for (int i = 0; i < fields.size(); i++) {
                byte[] value = encoders.get(i).encode(read(fields.get(i), record));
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

    private ValueEncoder encoder(Value value, byte[] absent) {
        ValueType type = encoders.converted(value.type());
        Encoder encoder = numberUses.apply(value).guard(encoders.ofArgument(type, value.unit(), value.label()), type);
        return new ValueEncoder(new Unwrapper(value.declared(), type, value.label()), encoder, absent);
    }

    private static Unwrapper unwrapper(ArgumentShape shape) {
        ValueType declared = shape.declared();
        return new Unwrapper(declared, declared.withoutOptional(), shape.label());
    }

    private static @Nullable Object read(Component component, Object record) {
        try {
            return component.property().read(record);
        } catch (RuntimeException ex) {
            throw new ConversionFailure(component.shape().label() + " could not be read", ex);
        }
    }

    /** Encodes one value, and names it in a failure. */
    private static final class ValueEncoder {

        private final Unwrapper unwrapper;
        private final Encoder encoder;
        private final byte[] absent;

        ValueEncoder(Unwrapper unwrapper, Encoder encoder, byte[] absent) {
            this.unwrapper = unwrapper;
            this.encoder = encoder;
            this.absent = absent;
        }

        byte[] encode(@Nullable Object given) {
            Object present = unwrapper.unwrap(given);
            try {
                return present == null ? absent : encoder.encode(present);
            } catch (ConversionFailure ex) {
                throw ex.in(unwrapper.label());
            }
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
