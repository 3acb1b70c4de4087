package io.github.redisscripts.codec;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.contract.ValueType;
import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the decoder of a type. */
final class Decoders {

    private final Conversions conversions;
    private final Consumer<String> problems;

    /** The records whose decoders are being built, so that one can contain itself. */
    private final Map<String, AtomicReference<Decoder>> underway = new HashMap<>();

    Decoders(Conversions conversions, Consumer<String> problems) {
        this.conversions = conversions;
        this.problems = problems;
    }

    Decoder of(ValueType type) {
        if (type.is(Optional.class)) {
            Decoder present = ofPresent(type.argument(0));
            return reply -> reply == null ? Optional.empty() : Optional.ofNullable(present.decode(reply));
        }
        if (type.is(Void.class)) {
            return reply -> null;
        }
        Decoder present = ofPresent(type);
        if (type.nullable()) {
            return reply -> reply == null ? null : present.decode(reply);
        }
        // Lua's false arrives as nil.
        boolean readsNil = type.is(Boolean.class);
        return reply -> {
            Object value = reply == null && !readsNil ? null : present.decode(reply);
            if (value == null) {
                throw new Misfit("expected " + type + ", got " + (reply == null ? "nil" : "null")
                        + ". Declare it Optional or @Nullable if it can be missing");
            }
            return value;
        };
    }

    /** The decoder of a reply that is not nil. */
    Decoder ofPresent(ValueType type) {
        if (type.json()) {
            return json(type);
        }
        Class<?> raw = type.raw();
        Decoder builtIn = ScalarDecoders.builtIn(type);
        if (builtIn != null) {
            return builtIn;
        }
        if (raw.isArray()) {
            return array(type);
        }
        if (raw == List.class || raw == Collection.class || raw == Iterable.class) {
            return collection(type, ArrayList::new);
        }
        if (raw == Set.class) {
            return collection(type, LinkedHashSet::new);
        }
        if (raw == Map.class) {
            return map(type);
        }
        Function<String, @Nullable Object> converter = conversions.reader(type.type());
        if (!raw.isRecord()) {
            return converter != null
                    ? ScalarDecoders.converted(type, converter)
                    : unusable("A reply cannot become " + type
                            + ". Use a record, add @Json, or declare a Converter<String, " + type + "> bean.");
        }
        return converter != null ? ScalarDecoders.converted(type, converter) : record(type);
    }

    /** The decoder that takes a record's components from consecutive elements. */
    Components components(ValueType record) {
        RecordComponent[] components = record.raw().getRecordComponents();
        Class<?>[] signature =
                Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
        try {
            return new Components(
                    record.raw().getDeclaredConstructor(signature),
                    Stream.of(components).map(record::component).toList(),
                    this);
        } catch (NoSuchMethodException ex) {
            throw new IllegalStateException("No canonical constructor in " + record, ex);
        }
    }

    private Decoder record(ValueType type) {
        String key = type.type().toString();
        AtomicReference<Decoder> outer = underway.get(key);
        if (outer != null) {
            return reply -> requireNonNull(outer.get()).decode(reply);
        }
        AtomicReference<Decoder> self = new AtomicReference<>();
        underway.put(key, self);
        Components components = components(type);
        underway.remove(key);
        Decoder decoder = reply -> components.build(elements(reply, type), 0);
        self.set(decoder);
        return decoder;
    }

    private Decoder json(ValueType type) {
        JsonFormat json = conversions.json();
        if (json == null) {
            return unusable("@Json on " + type + " needs Jackson. Add spring-boot-starter-jackson.");
        }
        Function<byte[], @Nullable Object> reader = json.reader(type);
        return reply -> reader.apply(ScalarDecoders.bytes(reply, type));
    }

    private Decoder collection(ValueType type, IntFunction<Collection<@Nullable Object>> create) {
        Decoder element = of(type.element());
        return reply -> {
            List<?> elements = elements(reply, type);
            Collection<@Nullable Object> values = create.apply(elements.size());
            for (int i = 0; i < elements.size(); i++) {
                values.add(decodeAt(element, elements, i));
            }
            return values;
        };
    }

    private Decoder array(ValueType type) {
        Decoder element = of(type.element());
        Class<?> elementClass = type.element().raw();
        return reply -> {
            List<?> elements = elements(reply, type);
            Object values = Array.newInstance(elementClass, elements.size());
            for (int i = 0; i < elements.size(); i++) {
                Array.set(values, i, decodeAt(element, elements, i));
            }
            return values;
        };
    }

    private Decoder map(ValueType type) {
        Decoder key = of(type.argument(0));
        Decoder value = of(type.argument(1));
        return reply -> {
            List<?> elements = elements(reply, type);
            if (elements.size() % 2 != 0) {
                throw Replies.unexpected("the pairs of " + type, reply);
            }
            Map<@Nullable Object, @Nullable Object> pairs = new LinkedHashMap<>();
            for (int i = 0; i < elements.size(); i += 2) {
                pairs.put(decodeAt(key, elements, i), decodeAt(value, elements, i + 1));
            }
            if (pairs.size() * 2 != elements.size()) {
                throw new Misfit("expected " + type + ", got pairs with the same key, of which one would be lost");
            }
            return pairs;
        };
    }

    private Decoder unusable(String problem) {
        problems.accept(problem);
        return reply -> {
            throw new IllegalStateException(problem);
        };
    }

    static @Nullable Object decodeAt(Decoder decoder, List<?> elements, int index) {
        try {
            return decoder.decode(elements.get(index));
        } catch (Misfit ex) {
            throw ex.in("in element " + (index + 1) + ",");
        }
    }

    private static List<?> elements(@Nullable Object reply, ValueType type) {
        if (reply instanceof List<?> elements) {
            return elements;
        }
        throw Replies.unexpected("an array for " + type, reply);
    }
}
