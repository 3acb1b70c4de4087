package io.github.redisscripts.internal.lua.values;

/** The type of a condition, and what each of its outcomes shows of the variables. */
record Branches(Type type, Locals whenTrue, Locals whenFalse) {

    /** Drops an outcome that the type rules out. */
    static Branches of(Type type, Locals whenTrue, Locals whenFalse) {
        Locals ifTrue = type.truthy().isNever() ? Locals.UNREACHED : whenTrue;
        Locals ifFalse = type.mayBeFalsy() ? whenFalse : Locals.UNREACHED;
        return new Branches(type, ifTrue, ifFalse);
    }

    static Branches ofBoolean(Locals whenTrue, Locals whenFalse) {
        Type type = whenTrue.isReached() ? Type.TRUE : Type.NEVER;
        return new Branches(whenFalse.isReached() ? type.or(Type.FALSE) : type, whenTrue, whenFalse);
    }

    Branches negated() {
        return ofBoolean(/* whenTrue= */ whenFalse, /* whenFalse= */ whenTrue);
    }
}
