package io.github.redisscripts.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.contract.Input;
import io.github.redisscripts.contract.KeySpec;
import io.github.redisscripts.contract.KeySpec.Literal;
import io.github.redisscripts.contract.KeySpec.Placeholder;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Fills one key template. */
final class KeyEncoder {

    private final Part[] parts;

    KeyEncoder(KeySpec key, Encoders encoders) {
        this.parts = key.segments().stream()
                .map(segment -> segment instanceof Literal literal
                        ? fixed(literal.text().getBytes(UTF_8))
                        : filled((Placeholder) segment, key, encoders))
                .toArray(Part[]::new);
    }

    /** @param element the element that this key is for, when the key spreads */
    byte[] encode(@Nullable Object[] parameters, @Nullable Object element) {
        if (parts.length == 1) {
            return parts[0].bytes(parameters, element);
        }
        byte[][] pieces = new byte[parts.length][];
        int length = 0;
        for (int i = 0; i < parts.length; i++) {
            pieces[i] = parts[i].bytes(parameters, element);
            length += pieces[i].length;
        }
        ByteBuffer key = ByteBuffer.allocate(length);
        for (byte[] piece : pieces) {
            key.put(piece);
        }
        return key.array();
    }

    private static Part fixed(byte[] bytes) {
        return (parameters, element) -> bytes;
    }

    private static Part filled(Placeholder placeholder, KeySpec key, Encoders encoders) {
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

    private interface Part {
        byte[] bytes(@Nullable Object[] parameters, @Nullable Object element);
    }
}
