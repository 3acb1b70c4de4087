package io.github.redisscripts.internal.lua.values;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A list of arguments or results.
 *
 * @param first the values that are certainly present
 * @param rest the type of any further values; {@link Type#NEVER} if no value can follow
 */
record Values(List<Type> first, Type rest) {

    static final Values NONE = of();
    static final Values UNKNOWN = anyNumberOf(Type.UNKNOWN);

    /** The results of a call that never returns. */
    static final Values NEVER = of(Type.NEVER);

    static Values of(Type... types) {
        return new Values(List.of(types), Type.NEVER);
    }

    static Values anyNumberOf(Type type) {
        return new Values(List.of(), type);
    }

    /** The number of values that are certainly present. */
    int count() {
        return first.size();
    }

    boolean isNever() {
        return count() > 0 && get(0).isNever();
    }

    boolean isOpen() {
        return !rest.isNever();
    }

    /** Whether there may be a value at this index, from 0. */
    boolean mayHave(int index) {
        return index < count() || isOpen();
    }

    Type get(int index) {
        if (index < count()) {
            return first.get(index);
        }
        if (rest.is(ValueKind.UNKNOWN)) {
            return rest;
        }
        return rest.or(isOpen() ? Value.ABSENT : Value.NIL);
    }

    Values from(int index) {
        return new Values(first.subList(Math.min(index, count()), count()), rest);
    }

    Values after(Type... before) {
        return new Values(Stream.concat(Stream.of(before), first.stream()).toList(), rest);
    }

    Type any() {
        return first.stream().reduce(rest, Type::or);
    }

    Values or(Values other) {
        if (isNever() || other.isNever()) {
            return isNever() ? other : this;
        }
        int shared = Math.min(count(), other.count());
        List<Type> both = IntStream.range(0, shared)
                .mapToObj(i -> get(i).or(other.get(i)))
                .toList();
        Type longer = from(shared).any().or(other.from(shared).any());
        // If the lists differ by more than one value, the positions of the extra values are lost.
        boolean placed = Math.max(count(), other.count()) <= shared + 1;
        return new Values(both, placed ? longer : longer.merged());
    }

    void escape() {
        rest.escape();
        first.forEach(Type::escape);
    }
}
