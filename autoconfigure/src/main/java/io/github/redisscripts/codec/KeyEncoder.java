package io.github.redisscripts.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.contract.Input;
import io.github.redisscripts.contract.KeySpec;
import io.github.redisscripts.contract.KeySpec.Literal;
import io.github.redisscripts.contract.KeySpec.Placeholder;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Fills one key template. */
final class KeyEncoder {

    /** The fixed text before, between and after the placeholders. */
    private final byte[][] texts;

    private final Hole[] holes;

    KeyEncoder(KeySpec key, Encoders encoders) {
        List<byte[]> texts = new ArrayList<>(List.of(new byte[0]));
        List<Hole> holes = new ArrayList<>();
        for (KeySpec.Segment segment : key.segments()) {
            if (segment instanceof Literal literal) {
                texts.set(holes.size(), literal.text().getBytes(UTF_8));
            } else {
                holes.add(hole((Placeholder) segment, key, encoders));
                texts.add(new byte[0]);
            }
        }
        this.texts = texts.toArray(byte[][]::new);
        this.holes = holes.toArray(Hole[]::new);
    }

    /** The element is the one that this key is for, when the key spreads. */
    byte[] encode(@Nullable Object[] parameters, @Nullable Object element) {
        byte[] key = texts[0];
        for (int i = 0; i < holes.length; i++) {
            key = join(key, holes[i].fill(parameters, element), texts[i + 1]);
        }
        return key;
    }

    private static byte[] join(byte[] before, byte[] value, byte[] after) {
        byte[] joined = Arrays.copyOf(before, before.length + value.length + after.length);
        System.arraycopy(value, 0, joined, before.length, value.length);
        System.arraycopy(after, 0, joined, before.length + value.length, after.length);
        return joined;
    }

    private static Hole hole(Placeholder placeholder, KeySpec key, Encoders encoders) {
        Input input = placeholder.input();
        boolean ofElement = input.equals(key.spread());
        Method[] getters = placeholder.getters().toArray(Method[]::new);
        Stream.of(getters).forEach(ReflectionUtils::makeAccessible);
        String label = (getters.length > 0 ? "<" + placeholder.path() + "> of " : "")
                + (ofElement ? "an element of " : "")
                + input.label();
        Encoder encoder = encoders.of(placeholder.type(), label);
        return (parameters, element) -> {
            try {
                byte[] bytes = encoder.encodeRequired(follow(ofElement ? element : parameters[input.index()], getters));
                if (bytes.length == 0) {
                    throw new Misfit("is empty, and it is part of a key");
                }
                return bytes;
            } catch (Misfit ex) {
                throw ex.in(label);
            }
        };
    }

    private static @Nullable Object follow(@Nullable Object start, Method[] getters) {
        Object value = start;
        for (int i = 0; i < getters.length && value != null; i++) {
            try {
                value = ReflectionUtils.invokeMethod(getters[i], value);
            } catch (RuntimeException ex) {
                throw new Misfit("could not be read", ex);
            }
        }
        return value;
    }

    private interface Hole {
        byte[] fill(@Nullable Object[] parameters, @Nullable Object element);
    }
}
