package io.github.redisscripts.contract;

import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/**
 * A method's parameter.
 *
 * @param name null when the class was compiled without {@code -parameters}
 */
public record Input(int index, @Nullable String name, ResolvableType type) {

    /** How messages name it. */
    public String label() {
        return name != null ? "parameter '" + name + "'" : "parameter " + (index + 1);
    }
}
