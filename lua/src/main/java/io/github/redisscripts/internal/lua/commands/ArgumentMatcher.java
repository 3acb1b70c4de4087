package io.github.redisscripts.internal.lua.commands;

import static java.util.Collections.nCopies;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Matches the words of one call against its command's syntax, following every possible reading at once. Readings that
 * reach the same state are merged, so computed words do not multiply the work.
 */
final class ArgumentMatcher {

    /** How far a reading has come, and the index of the reply variant that it has selected. */
    private record State(int position, int variant) {}

    /** The states reached, each with the operands seen on the ways there. The bit sets are never changed. */
    private record Readings(Map<State, BitSet> states) {

        Readings() {
            this(new LinkedHashMap<>());
        }

        /** Returns whether anything new was added. */
        boolean add(State state, BitSet operands) {
            BitSet merged = (BitSet) operands.clone();
            merged.or(states.getOrDefault(state, operands));
            return !merged.equals(states.put(state, merged));
        }

        boolean addAll(Readings others) {
            boolean changed = false;
            for (Map.Entry<State, BitSet> other : others.states.entrySet()) {
                changed |= add(other.getKey(), other.getValue());
            }
            return changed;
        }
    }

    private final CommandSpec command;
    private final List<Word> words;
    private final boolean open;

    // Where the readings that came furthest failed, what they had seen, and what they expected there.
    private int furthest = -1;
    private final BitSet seen = new BitSet();
    private final Set<Syntax.Single> expected = new LinkedHashSet<>();
    private boolean expectedEnd;

    ArgumentMatcher(CommandSpec command, List<Word> words, boolean open) {
        this.command = command;
        this.words = words;
        this.open = open;
    }

    Invocation match() {
        BitSet name = new BitSet();
        IntStream.range(0, command.nameWords()).forEach(position -> name.set(Invocation.bit(position, Operand.OPTION)));
        Readings start = new Readings();
        start.add(new State(command.nameWords(), command.variants().size() - 1), name);

        BitSet operands = new BitSet();
        List<CommandSpec.Variant> variants = new ArrayList<>();
        match(command.syntax(), start).states().forEach((state, read) -> {
            if (state.position() == words.size()) {
                operands.or(read);
                variants.add(command.variants().get(state.variant()));
            } else {
                fail(state, read, null);
            }
        });
        return variants.isEmpty()
                ? new Invocation(command, words, open, seen, command.variants(), mismatch())
                : new Invocation(command, words, open, operands, variants, null);
    }

    private Readings match(Syntax syntax, Readings from) {
        if (from.states().isEmpty()) {
            return from;
        } else if (syntax instanceof Syntax.Single single) {
            return single(single, from);
        } else if (syntax instanceof Syntax.Sequence sequence) {
            return inOrder(sequence.parts(), from);
        } else if (syntax instanceof Syntax.Choice choice) {
            Readings readings = oneOf(choice.alternatives(), from);
            if (choice.optional()) {
                readings.addAll(from);
            }
            return readings;
        } else if (syntax instanceof Syntax.Options options) {
            return zeroOrMore(readings -> oneOf(options.options(), readings), from);
        } else if (syntax instanceof Syntax.Repeated repeated) {
            return oneOrMore(repeated.part(), from);
        }
        // Counted and Halves depend on the position, so each state is matched separately.
        Readings readings = new Readings();
        from.states().forEach((state, operands) -> {
            Readings one = new Readings(Map.of(state, operands));
            readings.addAll(
                    syntax instanceof Syntax.Counted counted
                            ? counted(counted, state.position(), one)
                            : halves((Syntax.Halves) syntax, state.position(), one));
        });
        return readings;
    }

    private Readings single(Syntax.Single single, Readings from) {
        Readings readings = new Readings();
        from.states().forEach((state, operands) -> {
            int position = state.position();
            if (position == words.size() && open) {
                readings.add(new State(position, variant(state, single)), operands);
            } else if (position < words.size() && single.accepts(words.get(position))) {
                BitSet read = (BitSet) operands.clone();
                read.set(Invocation.bit(position, single.operand()));
                readings.add(new State(position + 1, variant(state, single)), read);
            } else {
                fail(state, operands, single);
            }
        });
        return readings;
    }

    private int variant(State state, Syntax.Single matched) {
        int variant = 0;
        while (variant < state.variant()
                && !command.variants().get(variant).triggers().contains(matched.name())) {
            variant++;
        }
        return variant;
    }

    private Readings oneOf(List<Syntax> alternatives, Readings from) {
        Readings readings = new Readings();
        alternatives.forEach(alternative -> readings.addAll(match(alternative, from)));
        return readings;
    }

    private Readings oneOrMore(Syntax part, Readings from) {
        return zeroOrMore(readings -> match(part, readings), match(part, from));
    }

    private static Readings zeroOrMore(UnaryOperator<Readings> step, Readings from) {
        Readings all = new Readings();
        Readings latest = from;
        while (all.addAll(latest)) {
            latest = step.apply(latest);
        }
        return all;
    }

    private Readings counted(Syntax.Counted counted, int position, Readings from) {
        String count = position < words.size() ? words.get(position).text() : null;
        Readings readings = single(counted.count(), from);
        return count != null && count.matches("\\d{1,9}")
                ? inOrder(nCopies(Math.min(Integer.parseInt(count), words.size()), counted.part()), readings)
                : oneOrMore(counted.part(), readings);
    }

    private Readings halves(Syntax.Halves halves, int position, Readings from) {
        if (open) {
            return oneOrMore(halves.second(), oneOrMore(halves.first(), from));
        }
        int half = Math.max(1, (words.size() - position + 1) / 2);
        return inOrder(nCopies(half, halves.second()), inOrder(nCopies(half, halves.first()), from));
    }

    private Readings inOrder(List<Syntax> parts, Readings from) {
        Readings readings = from;
        for (Syntax part : parts) {
            readings = match(part, readings);
        }
        return readings;
    }

    /** @param wanted null for the end of the call */
    private void fail(State state, BitSet operands, Syntax.@Nullable Single wanted) {
        if (state.position() > furthest) {
            furthest = state.position();
            seen.clear();
            expected.clear();
            expectedEnd = false;
        }
        if (state.position() == furthest) {
            seen.or(operands);
            if (wanted == null) {
                expectedEnd = true;
            } else {
                expected.add(wanted);
            }
        }
    }

    private Mismatch mismatch() {
        if (furthest == words.size() || (!open && words.size() < command.minimumWords())) {
            return new Mismatch(Mismatch.Kind.TOO_FEW, words.size(), List.of());
        }
        if (command.hasFixedLength() && words.size() > command.minimumWords()) {
            return new Mismatch(Mismatch.Kind.TOO_MANY, command.minimumWords(), List.of());
        }
        List<String> options = expected.stream()
                .filter(single -> single.operand() == Operand.OPTION)
                .map(Syntax.Single::name)
                .toList();
        return new Mismatch(kindOfMisfit(words.get(furthest), !options.isEmpty()), furthest, options);
    }

    private Mismatch.Kind kindOfMisfit(Word word, boolean takesOptions) {
        boolean mayBeNewOption = !word.isNumber() && (takesOptions || expectedEnd);
        for (Syntax.Single single : expected) {
            if (single.operand().isNumber() && !mayBeNewOption) {
                return single.operand().isInteger() ? Mismatch.Kind.NOT_AN_INTEGER : Mismatch.Kind.NOT_A_NUMBER;
            }
        }
        return expectedEnd && !mayBeNewOption ? Mismatch.Kind.TOO_MANY : Mismatch.Kind.UNKNOWN_OPTION;
    }
}
