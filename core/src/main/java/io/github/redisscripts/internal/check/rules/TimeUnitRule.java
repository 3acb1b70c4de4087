package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.InputOrigin;
import io.github.redisscripts.internal.check.facts.RedisCall;
import io.github.redisscripts.internal.check.facts.Wording;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.commands.Operand;
import io.github.redisscripts.internal.lua.values.Measure;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A time in one unit, or of one kind, where another is needed. */
final class TimeUnitRule extends Rule {

    @Override
    void visitArgument(RedisCall call, int position) {
        Measure given = typeOf(call.argument(position)).measure();
        Measure wanted = Measure.of(call.operand(position));
        if (wanted != null && given == null) {
            checkSwapped(call, position, wanted);
        } else if (wanted != null && given != null && !fits(given, wanted)) {
            error(call.argument(position), message(call, position, given, wanted));
        }
    }

    /** Reports a {@code String} in the place of a time, if the command also gets a time in the place of a text. */
    private void checkSwapped(RedisCall call, int position, Measure wanted) {
        InputOrigin input = InputOrigin.of(typeOf(call.argument(position)));
        if (input == null || input.javaClass() != String.class) {
            return;
        }
        for (int other = 1; other < call.size(); other++) {
            Measure time = typeOf(call.argument(other)).measure();
            if (call.operand(other) == Operand.TEXT && time != null && time.role() == wanted.role()) {
                warning(
                        call.argument(position),
                        call.name() + " takes a time here and gets " + input.label() + ", a String, while it stores "
                                + Wording.of(time) + ". Check the order of the arguments.");
            }
        }
    }

    private static boolean fits(Measure given, Measure wanted) {
        return given.unit() == wanted.unit() && (given.role() == wanted.role() || given.role() == Measure.Role.EITHER);
    }

    private static String message(RedisCall call, int position, Measure given, Measure wanted) {
        String option = call.operand(position - 1) == Operand.OPTION && position > 2
                ? call.argument(position - 1).string()
                : null;
        String taker = option != null ? option.toUpperCase(Locale.ROOT) : call.name();
        String fitting =
                fitting(taker, given.role() == Measure.Role.EITHER ? new Measure(given.unit(), wanted.role()) : given);
        String wantedType = wanted.role() == Measure.Role.INSTANT ? "an Instant" : "a Duration";
        String otherwise = given.role() == Measure.Role.EITHER || given.role() == wanted.role()
                ? "declare the argument with unit = ChronoUnit." + wanted.unit().name() + "."
                : "pass " + wantedType + ".";
        return taker + " takes " + Wording.of(wanted) + ", and this is " + Wording.of(given) + ". "
                + (fitting != null ? "Use " + fitting + ", or " : "Convert it, or ") + otherwise;
    }

    /** The command or option of the same family that takes this measure, or null. */
    private static @Nullable String fitting(String taker, Measure given) {
        boolean millis = given.unit() == ChronoUnit.MILLIS;
        boolean instant = given.role() == Measure.Role.INSTANT;
        if (!millis && given.unit() != ChronoUnit.SECONDS) {
            return null;
        }
        String prefix = millis ? "P" : "";
        String suffix = instant ? "AT" : "";
        if (taker.matches("(EX|PX)(AT)?")) {
            return (millis ? "PX" : "EX") + suffix;
        }
        if (taker.matches("H?P?EXPIRE(AT)?")) {
            return (taker.startsWith("H") ? "H" : "") + prefix + "EXPIRE" + suffix;
        }
        return taker.matches("P?SETEX") && !instant ? prefix + "SETEX" : null;
    }

    @Override
    void visitBinary(Binary operation) {
        boolean needsOneUnit = operation.is(Operator.PLUS) || operation.is(Operator.MINUS) || operation.isOrdering();
        Measure left = needsOneUnit ? typeOf(operation.left()).measure() : null;
        Measure right = left == null ? null : typeOf(operation.right()).measure();
        if (left != null && right != null && left.unit() != right.unit()) {
            // Scripts also add TIME's microseconds to make a number unique, and a value of unknown role may not be a
            // time.
            boolean proven = right.unit() != ChronoUnit.MICROS
                    && left.role() != Measure.Role.EITHER
                    && right.role() != Measure.Role.EITHER;
            report(
                    proven,
                    operation,
                    "The left side is " + Wording.of(left) + ", and the right side is " + Wording.of(right)
                            + ". Convert one to the unit of the other.");
        }
    }
}
