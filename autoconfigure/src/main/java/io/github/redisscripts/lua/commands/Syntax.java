package io.github.redisscripts.lua.commands;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** The grammar of a command's arguments. Each part prints as Redis's documentation would show it. */
sealed interface Syntax {

    /** The fewest words that fit. */
    int minimum();

    /** Whether every call has the same number of words. */
    default boolean hasFixedLength() {
        return false;
    }

    /** One word: a fixed one, where the operand is {@link Operand#OPTION}, or else a value. */
    record Single(String name, Operand operand) implements Syntax {
        @Override
        public int minimum() {
            return 1;
        }

        @Override
        public boolean hasFixedLength() {
            return true;
        }

        @Override
        public String toString() {
            return operand.isKey() ? "key" : name;
        }
    }

    record Sequence(List<Syntax> parts) implements Syntax {
        @Override
        public int minimum() {
            return parts.stream().mapToInt(Syntax::minimum).sum();
        }

        @Override
        public boolean hasFixedLength() {
            return parts.stream().allMatch(Syntax::hasFixedLength);
        }

        @Override
        public String toString() {
            return parts.stream().map(Syntax::toString).collect(joining(" "));
        }
    }

    record Choice(List<Syntax> alternatives, boolean optional) implements Syntax {
        @Override
        public int minimum() {
            return optional
                    ? 0
                    : alternatives.stream().mapToInt(Syntax::minimum).min().orElseThrow();
        }

        @Override
        public boolean hasFixedLength() {
            return alternatives.stream().allMatch(one -> one.hasFixedLength() && one.minimum() == minimum());
        }

        @Override
        public String toString() {
            return alternatives.stream()
                    .map(Syntax::toString)
                    .collect(joining(" | ", optional ? "[" : "<", optional ? "]" : ">"));
        }
    }

    /** Any number of these, in any order. */
    record Options(List<Syntax> options) implements Syntax {
        @Override
        public int minimum() {
            return 0;
        }

        @Override
        public String toString() {
            return options.stream().map(option -> "[" + option + "]").collect(joining(" "));
        }
    }

    /** One or more. */
    record Repeated(Syntax part) implements Syntax {
        @Override
        public int minimum() {
            return part.minimum();
        }

        @Override
        public String toString() {
            return part + " [" + part + " ...]";
        }
    }

    /** A count, and then the part that many times. */
    record Counted(Single count, Syntax part) implements Syntax {
        @Override
        public int minimum() {
            return 1 + part.minimum();
        }

        @Override
        public String toString() {
            return count + " " + new Repeated(part);
        }
    }

    /** All remaining words: as many of the first kind as then follow of the second. */
    record Halves(Syntax first, Syntax second) implements Syntax {
        @Override
        public int minimum() {
            return 2;
        }

        @Override
        public String toString() {
            return new Repeated(first) + " " + new Repeated(second);
        }
    }
}
