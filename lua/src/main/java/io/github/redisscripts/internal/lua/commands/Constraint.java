package io.github.redisscripts.internal.lua.commands;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a command asks of its arguments together, beyond its {@link Syntax}. The header of {@code commands.txt} has the
 * forms.
 */
sealed interface Constraint
        permits Constraint.Exclusive, Constraint.Needs, Constraint.Allows, Constraint.EachKey, RangeConstraint {
    /** Null unless the words of a call that fits the syntax show a fault. */
    @Nullable Conflict check(Invocation call);

    static Constraint parse(String text) {
        List<String> words = List.of(text.split("\\s+", -1));
        int needs = words.indexOf("needs");
        if (needs >= 0) {
            String unless = words.contains("unless") ? words.get(words.size() - 1) : null;
            return new Needs(needs == 0 ? List.of() : group(words.get(0)), group(words.get(needs + 1)), unless);
        } else if (words.contains("allows")) {
            return new Allows(
                    words.get(0),
                    Integer.parseInt(words.get(2)),
                    Operand.named(words.get(3)).orElseThrow());
        } else if (words.contains("each")) {
            return new EachKey(words.get(0));
        } else if (words.contains("range")) {
            return new RangeConstraint(
                    Integer.parseInt(words.get(1)),
                    RangeConstraint.Order.valueOf(words.get(2).toUpperCase(Locale.ROOT)),
                    words.contains("down"));
        }
        return new Exclusive(
                Stream.of(text.split("/", -1)).map(Constraint::group).toList());
    }

    private static List<String> group(String options) {
        return List.of(options.strip().split("\\|", -1));
    }

    /** Options from at most one of the groups. */
    record Exclusive(List<List<String>> groups) implements Constraint {
        @Override
        public @Nullable Conflict check(Invocation call) {
            int seen = -1;
            for (List<String> group : groups) {
                int found = call.find(group);
                if (found >= 0 && seen >= 0) {
                    int later = Math.max(seen, found);
                    return Conflict.refused(
                            later,
                            "takes " + call.word(Math.min(seen, found)).upperCase() + " or "
                                    + call.word(later).upperCase() + ", and not both. Remove one.");
                }
                seen = Math.max(seen, found);
            }
            return null;
        }
    }

    /**
     * One of the needed options must be given.
     *
     * @param options those that need it; empty if every call does
     * @param unless what makes the option void as its second argument, as in {@code LIMIT 0 -1}
     */
    record Needs(
            List<String> options,
            List<String> needed,
            @Nullable String unless) implements Constraint {
        @Override
        public @Nullable Conflict check(Invocation call) {
            int found = options.isEmpty() ? 0 : call.find(options);
            if (found < 0 || call.open() || call.mayHave(needed) || isVoid(call)) {
                return null;
            }
            String choice = String.join(" or ", needed);
            return Conflict.refused(
                    found,
                    found == 0
                            ? "needs " + choice + ". Add it."
                            : "takes " + call.word(found).upperCase() + " only with " + choice + ". Add that.");
        }

        private boolean isVoid(Invocation call) {
            return unless != null
                    && IntStream.range(2, call.words().size())
                            .anyMatch(at -> unless.equals(call.word(at).text())
                                    && options.contains(call.word(at - 2).upperCase()));
        }
    }

    /** With an option, the number of arguments of one type is limited. */
    record Allows(String option, int most, Operand operand) implements Constraint {
        @Override
        public @Nullable Conflict check(Invocation call) {
            int count = 0;
            for (int position = call.find(List.of(option));
                    position > 0 && position < call.words().size();
                    position++) {
                if (call.operand(position) == operand && ++count > most) {
                    return Conflict.refused(
                            position, "takes fewer arguments with " + option + ". Make one call for each.");
                }
            }
            return null;
        }
    }

    /** An option is followed by one number for each of the keys that a count lists. */
    record EachKey(String option) implements Constraint {
        @Override
        public @Nullable Conflict check(Invocation call) {
            int found = call.find(List.of(option));
            List<Operand> operands = IntStream.range(0, call.words().size())
                    .mapToObj(call::operand)
                    .toList();
            if (found < 0 || call.open() || operands.contains(Operand.UNKNOWN)) {
                return null;
            }
            long numbers = operands.stream()
                    .skip(found + 1)
                    .takeWhile(Operand::isNumber)
                    .count();
            return numbers == Collections.frequency(operands, Operand.KEY)
                    ? null
                    : Conflict.refused(found, "takes as many " + option + " as keys. Give one for each.");
        }
    }
}
