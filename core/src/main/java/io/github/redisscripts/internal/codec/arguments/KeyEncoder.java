package io.github.redisscripts.internal.codec.arguments;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.internal.codec.ConversionFailure;
import io.github.redisscripts.internal.codec.ValueAdapters;
import io.github.redisscripts.internal.contract.KeySpec;
import io.github.redisscripts.internal.contract.KeySpec.Literal;
import io.github.redisscripts.internal.contract.KeySpec.Placeholder;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills one key template: once, or for each element of its spread. */
final class KeyEncoder implements EntryWriter {

    /** The fixed text before, between and after the placeholders. */
    private final byte[][] texts;

    private final PlaceholderEncoder[] parts;
    private final @Nullable PlaceholderValue spread;

    /** Writes the filled template as a string, where the key has a serializer. */
    private final @Nullable Encoder serializer;

    KeyEncoder(KeySpec key, boolean ambiguityAllowed, Encoders encoders, Consumer<String> problems) {
        List<byte[]> texts = new ArrayList<>(List.of(new byte[0]));
        for (KeySpec.Segment segment : key.segments()) {
            if (segment instanceof Literal literal) {
                texts.set(texts.size() - 1, literal.text().getBytes(UTF_8));
            } else {
                texts.add(new byte[0]);
            }
        }
        List<Placeholder> placeholders = key.placeholders().toList();
        String bean = key.serializer();
        // A key that is only a value is serialized as that value, as a RedisTemplate<Long, ...> does.
        boolean bare = key.segments().size() == 1;
        this.texts = texts.toArray(byte[][]::new);
        this.parts = new PlaceholderEncoder[placeholders.size()];
        for (int i = 0; i < parts.length; i++) {
            Placeholder placeholder = placeholders.get(i);
            ValueType type = encoders.converted(placeholder.type());
            KeySeparator separator = i < parts.length - 1 && !ambiguityAllowed
                    ? separatorAfter(placeholder, type, this.texts[i + 1], key, problems)
                    : null;
            if (bean != null && !bare && type.is(byte[].class)) {
                problems.accept("The key template \"" + key.template() + "\" is serialized as a string, so <"
                        + placeholder.path() + "> cannot be a byte[].");
            }
            parts[i] = new PlaceholderEncoder(
                    new PlaceholderValue(placeholder, type),
                    bean != null && bare ? encoders.serializer(bean, type) : encoders.ofKeyPart(placeholder, type),
                    separator);
        }
        Placeholder collection = key.spread();
        this.spread = collection != null ? new PlaceholderValue(collection, collection.type()) : null;
        this.serializer = bean != null && !bare ? encoders.serializer(bean, ValueType.of(String.class)) : null;
    }

    /** Reports a template that the type makes ambiguous. Returns the separator if each call must check the value. */
    private static @Nullable KeySeparator separatorAfter(
            Placeholder value, ValueType type, byte[] after, KeySpec key, Consumer<String> problems) {
        KeySeparator separator = new KeySeparator(after);
        if (after.length > 0 && KeySeparator.isFreeText(type)) {
            return separator;
        }
        if (after.length > 0
                ? separator.mayContinue(type)
                : Stream.of(UUID.class, Boolean.class, LocalDate.class).noneMatch(type::is)) {
            String following = after.length > 0 ? "text that may be part of a " + type : "nothing";
            String remedy = after.length > 0 ? "Use another" : "Add a";
            problems.accept("The key template \"" + key.template() + "\" has "
                    + following + " after <"
                    + value.path() + ">, so different values could give the same key. "
                    + remedy
                    + " separator, or allow it with unchecked = \"" + KeySeparator.RULE + "\".");
        }
        return null;
    }

    @Override
    public void write(@Nullable Object[] inputs, List<byte[]> values, @Nullable List<Integer> sizes) {
        if (spread == null) {
            values.add(encode(inputs, null));
            return;
        }
        int before = values.size();
        for (Object element : spread.elements(inputs)) {
            values.add(encode(inputs, element));
        }
        if (sizes != null) {
            sizes.add(values.size() - before);
        }
    }

    private byte[] encode(@Nullable Object[] inputs, @Nullable Object element) {
        byte[] key = fill(inputs, element);
        try {
            return serializer == null ? key : serializer.encode(new String(key, UTF_8));
        } catch (ConversionFailure ex) {
            throw ex.in("the key with " + parts[0].source.placeholder.label());
        }
    }

    private byte[] fill(@Nullable Object[] inputs, @Nullable Object element) {
        byte[][] values = new byte[parts.length][];
        int length = texts[0].length;
        for (int i = 0; i < parts.length; i++) {
            values[i] = parts[i].fill(inputs, element);
            length += values[i].length + texts[i + 1].length;
        }
        ByteBuffer key = ByteBuffer.allocate(length).put(texts[0]);
        for (int i = 0; i < parts.length; i++) {
            key.put(values[i]).put(texts[i + 1]);
        }
        return key.array();
    }

    private record PlaceholderEncoder(
            PlaceholderValue source,
            Encoder encoder,
            @Nullable KeySeparator separator) {

        byte[] fill(@Nullable Object[] inputs, @Nullable Object element) {
            try {
                byte[] bytes = encoder.encodeRequired(source.read(inputs, element));
                if (bytes.length == 0) {
                    throw new ConversionFailure("is empty, and it is part of a key");
                }
                if (separator != null) {
                    separator.check(bytes);
                }
                return bytes;
            } catch (ConversionFailure ex) {
                throw ex.in(source.placeholder.label());
            }
        }
    }

    /** Reads a placeholder's value. The types are those of its start, and then of each property. */
    private record PlaceholderValue(Placeholder placeholder, List<ValueType> types) {

        PlaceholderValue(Placeholder placeholder, ValueType type) {
            this(placeholder, new ArrayList<>(placeholder.types().toList()));
            types.set(types.size() - 1, type);
        }

        @Nullable Object read(@Nullable Object[] inputs, @Nullable Object element) {
            Object start = placeholder.ofElement()
                    ? element
                    : inputs[placeholder.input().index()];
            Object value = ValueAdapters.toJava(types.get(0), start);
            for (int i = 0; i + 1 < types.size() && value != null; i++) {
                try {
                    value = placeholder.properties().get(i).read(value);
                } catch (RuntimeException ex) {
                    throw new ConversionFailure("could not be read", ex);
                }
                value = ValueAdapters.toJava(types.get(i + 1), value);
            }
            return value;
        }

        Iterable<?> elements(@Nullable Object[] inputs) {
            try {
                Object collection = read(inputs, null);
                if (collection == null && !types.get(types.size() - 1).nullable()) {
                    throw new ConversionFailure("is null");
                }
                return collection == null ? List.of() : ArgumentWriters.elementsOf(collection);
            } catch (ConversionFailure ex) {
                throw ex.in(placeholder.label());
            }
        }
    }
}
