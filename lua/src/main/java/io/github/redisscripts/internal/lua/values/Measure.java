package io.github.redisscripts.internal.lua.values;

import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.commands.Operand;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The unit of time in which a number counts, and what it counts. */
public record Measure(ChronoUnit unit, Role role) {

    private static final List<ChronoUnit> THOUSANDS =
            List.of(ChronoUnit.SECONDS, ChronoUnit.MILLIS, ChronoUnit.MICROS, ChronoUnit.NANOS);

    /** Whether a time is a duration or a point in time. */
    public enum Role {
        DURATION,
        INSTANT,
        EITHER
    }

    /** The measure that a command expects of an argument, or gives its reply; null if that value is not a time. */
    public static @Nullable Measure of(@Nullable Operand operand) {
        if (operand == null) {
            return null;
        }
        return switch (operand) {
            case SECONDS, FRACTIONAL_SECONDS -> new Measure(ChronoUnit.SECONDS, Role.DURATION);
            case MILLIS -> new Measure(ChronoUnit.MILLIS, Role.DURATION);
            case EPOCH_SECONDS -> new Measure(ChronoUnit.SECONDS, Role.INSTANT);
            case EPOCH_MILLIS -> new Measure(ChronoUnit.MILLIS, Role.INSTANT);
            default -> null;
        };
    }

    /** The measure after a multiplication, or null if the factor may convert to some other unit. */
    @Nullable Measure times(double factor) {
        if (role == Role.DURATION && factor >= 0.1 && factor <= 10) {
            // Doubling a timeout does not convert it to another unit.
            return this;
        }
        int from = THOUSANDS.indexOf(unit);
        for (int to = 0; to < THOUSANDS.size() && from >= 0; to++) {
            if (Math.abs(factor / Math.pow(1000, to - from) - 1) < 1e-9) {
                return new Measure(THOUSANDS.get(to), role);
            }
        }
        return null;
    }

    /** The measure of a sum or a difference in one unit; null for any other operation. */
    @Nullable Measure combine(Operator operator, Measure other) {
        if (unit != other.unit || (operator != Operator.PLUS && operator != Operator.MINUS)) {
            return null;
        } else if (other.role == Role.DURATION) {
            return this;
        } else if (operator == Operator.PLUS) {
            return role == Role.DURATION ? other : withEitherRole();
        }
        return role == Role.INSTANT && other.role == Role.INSTANT ? new Measure(unit, Role.DURATION) : withEitherRole();
    }

    Measure withEitherRole() {
        return new Measure(unit, Role.EITHER);
    }
}
