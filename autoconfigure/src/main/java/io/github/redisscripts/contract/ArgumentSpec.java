package io.github.redisscripts.contract;

import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/**
 * One {@code @Arg}.
 *
 * @param valueType the type inside the {@code Optional}, collection or array, or of a map's values
 */
public record ArgumentSpec(
        @Nullable String name,
        Input input,
        Form form,
        ResolvableType valueType,
        boolean json,
        @Nullable ChronoUnit unit)
        implements Entry {

    @Override
    public boolean spreads() {
        return form == Form.ELEMENTS || form == Form.PAIRS;
    }

    /** How many values a parameter gives. */
    public enum Form {
        SINGLE,
        OPTIONAL,
        ELEMENTS,
        PAIRS
    }
}
