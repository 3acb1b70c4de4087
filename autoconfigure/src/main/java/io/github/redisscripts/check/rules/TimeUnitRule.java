package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.RedisCall;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.commands.Operand;
import io.github.redisscripts.lua.types.Measure;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A time in one unit, or of one kind, where another is needed. */
final class TimeUnitRule implements Rule {

    @Override
    public String id() {
        return "time-unit";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        subject.calls().forEach(call -> check(call, subject, findings));
        for (Node operation : subject.sites().calculations) {
            if (operation.is(Kind.BINARY, "+") || operation.is(Kind.BINARY, "-")) {
                checkMix(operation, subject, findings);
            }
        }
        for (Node ordering : subject.sites().orderings) {
            checkMix(ordering, subject, findings);
        }
    }

    private static void check(RedisCall call, Subject subject, Findings findings) {
        for (int position = 1; position < call.size(); position++) {
            Measure given = subject.typeOf(call.argument(position)).measure();
            Measure wanted = given == null ? null : Measure.of(call.operand(position));
            if (given != null && wanted != null && !fits(given, wanted)) {
                findings.error(call.argument(position), message(call, position, given, wanted));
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
        String otherwise = given.role() == Measure.Role.EITHER || given.role() == wanted.role()
                ? "declare the argument with unit = ChronoUnit." + wanted.unit().name() + "."
                : "pass " + (wanted.role() == Measure.Role.INSTANT ? "an Instant." : "a Duration.");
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
        if (taker.matches("(EX|PX)(AT)?")) {
            return (millis ? "PX" : "EX") + (instant ? "AT" : "");
        }
        if (taker.matches("H?P?EXPIRE(AT)?")) {
            return (taker.startsWith("H") ? "H" : "") + (millis ? "P" : "") + "EXPIRE" + (instant ? "AT" : "");
        }
        return taker.matches("P?SETEX") && !instant ? (millis ? "PSETEX" : "SETEX") : null;
    }

    private static void checkMix(Node operation, Subject subject, Findings findings) {
        Measure left = subject.typeOf(operation.child(0)).measure();
        Measure right = left == null ? null : subject.typeOf(operation.child(1)).measure();
        if (left != null && right != null && left.unit() != right.unit()) {
            // The microseconds of TIME also serve to make a number unique, and a sum with an unknown may be no time.
            boolean proven = right.unit() != ChronoUnit.MICROS
                    && left.role() != Measure.Role.EITHER
                    && right.role() != Measure.Role.EITHER;
            findings.add(
                    proven,
                    operation,
                    "The left side is " + Wording.of(left) + ", and the right side is " + Wording.of(right)
                            + ". Convert one to the unit of the other.");
        }
    }
}
