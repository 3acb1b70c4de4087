package io.github.redisscripts.internal.lua.commands;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Two arguments are the ends of a range. They must have the form that its order needs, and they must be in the right
 * order.
 *
 * @param position the position of the first end
 * @param down whether the higher end comes first
 */
record RangeConstraint(int position, Order order, boolean down) implements Constraint {
    private static final List<String> OPTIONS = List.of("BYSCORE", "BYLEX", "REV");

    /** What a range is ordered by. */
    enum Order {
        INDEX("needs an integer here. For a range of scores add BYSCORE, and for a range of names add BYLEX."),
        SCORE("needs a score here, such as 5, '(5' or '-inf'."),
        LEX("needs '-', '+', or a name after '[' or '(' here."),
        ID("");

        private final String form;

        Order(String form) {
            this.form = form;
        }
    }

    @Override
    public @Nullable Conflict check(Invocation call) {
        // In ZRANGE the ends are plain text in the syntax, and the options choose the order.
        boolean chosen = order == Order.INDEX && call.operand(position) == Operand.TEXT;
        if (call.words().size() < position + 2
                || (chosen && (call.open() || OPTIONS.stream().anyMatch(option -> isComputed(option, call))))) {
            return null;
        }
        Order actual = orderOf(call);
        for (int end = position; end < position + 2; end++) {
            if (!accepts(actual, call.word(end))) {
                return Conflict.refused(end, actual.form);
            }
        }
        // Indexes count in the direction of the reply.
        boolean reversed = actual != Order.INDEX && (down || call.has("REV"));
        int lower = reversed ? position + 1 : position;
        int higher = reversed ? position : position + 1;
        Conflict.Effect effect =
                emptiness(actual, call.word(lower).text(), call.word(higher).text());
        if (effect == null) {
            return null;
        }
        String firstEnd = reversed ? "higher" : "lower";
        String option = chosen && reversed ? " with REV" : "";
        return new Conflict(
                effect,
                position,
                "takes the " + firstEnd + " end first" + option + ", so this range is empty. Swap the two ends.");
    }

    private static boolean isComputed(String option, Invocation call) {
        return !call.has(option) && call.mayHave(List.of(option));
    }

    private static boolean accepts(Order order, Word word) {
        String text = word.text();
        return switch (order) {
            case INDEX -> Operand.INTEGER.accepts(word);
            case SCORE -> Operand.SCORE_BOUND.accepts(word);
            case LEX -> text == null ? !word.computedNumber() : text.matches("(?s)[-+]|[(\\[].*");
            case ID -> true;
        };
    }

    private static Conflict.@Nullable Effect emptiness(Order order, @Nullable String low, @Nullable String high) {
        double from = rank(order, low);
        double to = rank(order, high);
        // A negative index counts from the end, so it cannot be compared with a positive index.
        if (from > to && (order != Order.INDEX || (from < 0) == (to < 0))) {
            return Conflict.Effect.EMPTY;
        }
        boolean swapped =
                (from == Double.POSITIVE_INFINITY && high == null) || (to == Double.NEGATIVE_INFINITY && low == null);
        return swapped ? Conflict.Effect.LIKELY_EMPTY : null;
    }

    /** A number that sorts as the end does, or NaN if that is unknown. All names and ids rank alike. */
    private static double rank(Order order, @Nullable String end) {
        if (end == null) {
            return Double.NaN;
        }
        if (order == Order.LEX || order == Order.ID) {
            return switch (end) {
                case "-" -> Double.NEGATIVE_INFINITY;
                case "+" -> Double.POSITIVE_INFINITY;
                default -> 0;
            };
        }
        String number = end.replaceFirst("^\\(", "").replaceFirst("(?i)inf(inity)?", "Infinity");
        return number.matches("[-+]?(\\d+(\\.\\d+)?|Infinity)") ? Double.parseDouble(number) : Double.NaN;
    }

    private Order orderOf(Invocation call) {
        if (call.has("BYSCORE")) {
            return Order.SCORE;
        }
        return call.has("BYLEX") ? Order.LEX : order;
    }
}
