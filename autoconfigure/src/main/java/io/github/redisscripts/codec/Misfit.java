package io.github.redisscripts.codec;

import org.jspecify.annotations.Nullable;

/** A value does not fit its type. The message never holds the value; who catches it adds the method's name. */
final class Misfit extends RuntimeException {

    Misfit(String message) {
        this(message, null);
    }

    Misfit(String message, @Nullable Throwable cause) {
        super(message, cause, false, false);
    }

    /** The same fault, said of a part of something larger. */
    Misfit in(String place) {
        return new Misfit(place + " " + getMessage(), getCause());
    }
}
