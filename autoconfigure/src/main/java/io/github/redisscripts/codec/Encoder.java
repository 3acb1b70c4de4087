package io.github.redisscripts.codec;

import org.jspecify.annotations.Nullable;

/** Turns one value into the bytes that Redis gets, or throws {@link Misfit}. */
interface Encoder {

    byte[] encode(Object value);

    default byte[] encodeRequired(@Nullable Object value) {
        if (value == null) {
            throw new Misfit("is null");
        }
        return encode(value);
    }
}
