package io.github.redisscripts.lua.types;

import java.util.ArrayList;
import java.util.List;

/**
 * A list of arguments or results.
 *
 * @param first those that are certainly there
 * @param rest any number of these may follow; {@link Type#NEVER} if none can
 */
record Values(List<Type> first, Type rest) {

    static final Values NONE = new Values(List.of(), Type.NEVER);
    static final Values UNKNOWN = new Values(List.of(), Type.UNKNOWN);
    /** What a call gives that does not return. */
    static final Values NEVER = of(Type.NEVER);

    static Values of(Type type) {
        return new Values(List.of(type), Type.NEVER);
    }

    static Values of(Type... types) {
        return new Values(List.of(types), Type.NEVER);
    }

    boolean isNever() {
        return !first.isEmpty() && first.get(0).isNever();
    }

    boolean isOpen() {
        return !rest.isNever();
    }

    /** Whether there may be a value at this index, from 0. */
    boolean mayHave(int index) {
        return index < first.size() || isOpen();
    }

    Type get(int index) {
        if (index < first.size()) {
            return first.get(index);
        }
        return rest.is(ValueKind.UNKNOWN) ? rest : rest.or(isOpen() ? Value.NIL.from(Origin.ABSENT) : Value.NIL);
    }

    Values from(int index) {
        return new Values(first.subList(Math.min(index, first.size()), first.size()), rest);
    }

    Values after(List<Type> before) {
        if (before.isEmpty()) {
            return this;
        }
        List<Type> all = new ArrayList<>(before);
        all.addAll(first);
        return new Values(all, rest);
    }

    Type any() {
        Type any = rest;
        for (Type type : first) {
            any = any.or(type);
        }
        return any;
    }

    Values or(Values other) {
        if (isNever() || other.isNever()) {
            return isNever() ? other : this;
        }
        if (first.size() == 1 && other.first.size() == 1) {
            return new Values(List.of(first.get(0).or(other.first.get(0))), rest.or(other.rest));
        }
        List<Type> both = new ArrayList<>();
        for (int i = 0; i < Math.min(first.size(), other.first.size()); i++) {
            both.add(first.get(i).or(other.first.get(i)));
        }
        Type longer = from(both.size()).any().or(other.from(both.size()).any());
        // One value that may be missing keeps its place. Several lose theirs.
        boolean placed = Math.max(first.size(), other.first.size()) <= both.size() + 1;
        return new Values(both, placed ? longer : longer.merged());
    }

    void escape() {
        rest.escape();
        for (Type type : first) {
            type.escape();
        }
    }
}
