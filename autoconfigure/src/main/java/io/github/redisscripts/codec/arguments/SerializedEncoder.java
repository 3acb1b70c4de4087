package io.github.redisscripts.codec.arguments;

import io.github.redisscripts.codec.ConversionFailure;
import io.github.redisscripts.codec.SerializerFormat;

/** Encodes a {@code @Serialized} value. */
record SerializedEncoder(SerializerFormat format) implements Encoder {

    @Override
    public byte[] encode(Object value) {
        byte[] bytes;
        try {
            bytes = format.serializer().serialize(value);
        } catch (RuntimeException ex) {
            throw new ConversionFailure(
                    "was refused by " + format.label() + " (" + ex.getClass().getSimpleName() + ")");
        }
        if (bytes == null) {
            throw new ConversionFailure("was turned into null by " + format.label());
        }
        // The serializer of byte arrays returns the caller's own, which may be reused before the call is sent.
        return value instanceof byte[] ? bytes.clone() : bytes;
    }
}
