package io.github.redisscripts.internal.lua.commands;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** The grammar of a command's arguments. Each part prints as Redis's documentation would show it. */
sealed interface Syntax {

    /** The fewest words that fit. */
    default int minimum() {
        if (this instanceof Sequence sequence) {
            return sequence.parts.stream().mapToInt(Syntax::minimum).sum();
        } else if (this instanceof Choice choice) {
            return choice.optional
                    ? 0
                    : choice.alternatives.stream()
                            .mapToInt(Syntax::minimum)
                            .min()
                            .orElseThrow();
        } else if (this instanceof Repeated repeated) {
            return repeated.part.minimum();
        } else if (this instanceof Counted counted) {
            return 1 + counted.part.minimum();
        }
        if (this instanceof Options) {
            return 0;
        }
        return this instanceof Halves ? 2 : 1;
    }

    /** Whether every call has the same number of words. */
    default boolean hasFixedLength() {
        if (this instanceof Sequence sequence) {
            return sequence.parts.stream().allMatch(Syntax::hasFixedLength);
        } else if (this instanceof Choice choice) {
            return choice.alternatives.stream().allMatch(one -> one.hasFixedLength() && one.minimum() == minimum());
        }
        return this instanceof Single;
    }

    /** One word: a fixed one, where the operand is {@link Operand#OPTION}, or else a value. */
    record Single(String name, Operand operand) implements Syntax {
        boolean accepts(Word word) {
            return operand == Operand.OPTION ? word.mayBe(name) : operand.accepts(word);
        }

        @Override
        public String toString() {
            return operand.isKey() ? "key" : name;
        }
    }

    record Sequence(List<Syntax> parts) implements Syntax {
        @Override
        public String toString() {
            return parts.stream().map(Syntax::toString).collect(joining(" "));
        }
    }

    record Choice(List<Syntax> alternatives, boolean optional) implements Syntax {
        @Override
        public String toString() {
            String choices = alternatives.stream().map(Syntax::toString).collect(joining(" | "));
            return optional ? "[" + choices + "]" : "<" + choices + ">";
        }
    }

    /** Any number of these, in any order. */
    record Options(List<Syntax> options) implements Syntax {
        @Override
        public String toString() {
            return options.stream().map(option -> "[" + option + "]").collect(joining(" "));
        }
    }

    /** One or more. */
    record Repeated(Syntax part) implements Syntax {
        @Override
        public String toString() {
            return part + " [" + part + " ...]";
        }
    }

    /** A count, and then the part that many times. */
    record Counted(Single count, Syntax part) implements Syntax {
        @Override
        public String toString() {
            return count + " " + new Repeated(part);
        }
    }

    /** All remaining words: words of the first kind, followed by the same number of words of the second kind. */
    record Halves(Syntax first, Syntax second) implements Syntax {
        @Override
        public String toString() {
            return new Repeated(first) + " " + new Repeated(second);
        }
    }
}
