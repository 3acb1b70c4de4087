package io.github.redisscripts.codec.replies;

import io.github.redisscripts.codec.ConversionFailure;
import org.jspecify.annotations.Nullable;

/** Turns a reply, or an element of one, into a Java value, or throws {@link ConversionFailure}. */
interface Decoder {

    @Nullable Object decode(@Nullable Object reply);
}
