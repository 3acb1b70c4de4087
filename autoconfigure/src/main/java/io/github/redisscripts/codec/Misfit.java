package io.github.redisscripts.codec;

import org.jspecify.annotations.Nullable;

/** The former name of {@link ConversionFailure}, until the encoders have moved to it. */
final class Misfit extends ConversionFailure {

    Misfit(String message) {
        this(message, null);
    }

    Misfit(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    @Override
    Misfit in(String place) {
        return new Misfit(place + " " + getMessage(), getCause());
    }
}
