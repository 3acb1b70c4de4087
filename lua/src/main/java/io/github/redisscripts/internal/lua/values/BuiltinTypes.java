package io.github.redisscripts.internal.lua.values;

import io.github.redisscripts.internal.lua.LuaNode;
import java.util.List;
import java.util.Set;

/** The types that the functions of Lua's and Redis's libraries give. */
final class BuiltinTypes {

    private static final Set<String> FUNCTIONS =
            BuiltinNames.words("assert error ipairs next pairs pcall select tonumber tostring type unpack");

    /** With these functions a script can change what any name or operator means, or when its code runs. */
    private static final Set<String> REFLECTIVE =
            Set.of("_G", "setfenv", "getfenv", "getmetatable", "load", "loadstring", "newproxy", "debug", "coroutine");

    /** The members of {@code redis} that every supported server has. A script may test for the others. */
    private static final Set<String> OF_EVERY_SERVER =
            BuiltinNames.words("call pcall error_reply status_reply sha1hex log setresp");

    private static final Set<String> RETURN_A_STRING = BuiltinNames.words(
            "string.format string.sub string.rep string.lower string.upper"
                    + " string.reverse string.char table.concat bit.tohex struct.pack cjson.encode cmsgpack.pack redis.sha1hex");

    private static final String NEXT_ELEMENT = "ipairs iterator";
    private static final String NEXT_MATCH = "gmatch iterator";
    private static final int MAX_UNPACKED = 64;

    private final Inference inference;
    private final Heap heap;
    private final Replies replies;

    BuiltinTypes(Inference inference) {
        this.inference = inference;
        this.heap = inference.heap;
        this.replies = new Replies(heap);
    }

    /** Whether the function is the iterator of {@code pairs} or {@code ipairs}, which gives a value with each key. */
    static boolean walksTable(Value function) {
        return NEXT_ELEMENT.equals(function.builtin()) || "next".equals(function.builtin());
    }

    Type global(String name) {
        if (REFLECTIVE.contains(name)) {
            throw new Undecidable();
        }
        if (name.equals("server")) {
            // Only Valkey has the global "server", which is the same table as "redis".
            return heap.builtin("redis");
        }
        heap.mayWrite |= name.equals("dragonfly") || !BuiltinNames.globals().contains(name);
        return BuiltinNames.isLibrary(name) || FUNCTIONS.contains(name) ? heap.builtin(name) : Type.UNKNOWN;
    }

    /** The name is empty if it is computed. */
    Type member(String library, String member) {
        boolean listed = BuiltinNames.members(library).contains(member);
        if (library.equals("redis") && !OF_EVERY_SERVER.contains(member)) {
            if (member.isEmpty()) {
                throw new Undecidable();
            }
            heap.mayWrite |= !listed || member.endsWith("call");
            return Type.UNKNOWN;
        }
        String name = library + "." + member;
        return switch (name) {
            case "math.huge", "math.pi" -> Type.NUMBER;
            case "table.unpack" -> heap.builtin("unpack").or(Type.NIL);
            case "cjson.encode", "cjson.decode", "cmsgpack.pack" -> heap.builtin(name);
            default -> listed && !library.startsWith("c") ? heap.builtin(name) : Type.UNKNOWN;
        };
    }

    Values call(String name, Values passed, LuaNode site) {
        Type first = passed.get(0);
        return switch (name) {
            case "redis.call", "redis.pcall" -> Values.of(replies.of(site, passed, name.equals("redis.pcall")));
            case "redis.setresp" -> replies.setProtocol(first);
            case "redis.error_reply" -> Values.of(Type.of(heap.wrapper(site, "err", Type.STRING)));
            case "redis.status_reply" ->
                Values.of(
                        first.is(ValueKind.STRING) && !passed.mayHave(1)
                                ? Type.of(heap.wrapper(site, "ok", first))
                                : Type.UNKNOWN);
            case "redis.log", "math.randomseed" -> Values.NONE;
            case "tonumber" ->
                Values.of(
                        passed.mayHave(1)
                                ? Type.NUMBER.or(Value.ABSENT)
                                : first.map(BuiltinTypes::toNumber).derivedFrom(first));
            case "tostring" ->
                Values.of(
                        Operators.mayCallMetamethod(first, first, heap)
                                ? Type.UNKNOWN
                                : first.map(BuiltinTypes::toText).derivedFrom(first));
            case "type" -> Values.of(first.map(BuiltinTypes::typeName));
            case "error" -> {
                // A pcall gives the error back.
                passed.escape();
                yield Values.NEVER;
            }
            case "assert" -> passed.from(1).after(first.truthy());
            case "pcall" -> protectedCall(passed, site);
            case "select" -> select(passed);
            case "unpack" -> unpack(passed);
            case "ipairs" -> Values.of(heap.builtin(NEXT_ELEMENT), first, Type.WHOLE);
            case "pairs" -> Values.of(heap.builtin("next"), first, Type.NIL);
            case NEXT_ELEMENT, "next" -> next(first, name.equals("next"));
            case "table.insert", "table.remove", "table.sort" -> changeArray(name, passed);
            case "math.floor", "math.ceil" ->
                Values.of(Type.of(Value.number(Digits.WHOLE).in(first.measure())));
            case "math.abs", "math.max", "math.min" ->
                Values.of(Type.of(Value.number(Operators.digitsOf(passed.any()))
                        .in(passed.any().measure())));
            case "math.random" -> Values.of(passed.count() == 0 ? Type.of(Value.number(Digits.FRACTION)) : Type.WHOLE);
            case "math.modf", "math.frexp" -> Values.of(Type.NUMBER, Type.NUMBER);
            case "string.len", "table.getn", "struct.size" -> Values.of(Type.WHOLE);
            case "table.maxn" -> Values.of(Type.NUMBER);
            case "string.byte" -> Values.anyNumberOf(Type.WHOLE);
            case "string.find" ->
                Values.anyNumberOf(Type.WHOLE.or(Type.STRING).merged()).after(Type.WHOLE.or(Value.ABSENT));
            case "string.match" ->
                hasPlainCaptures(passed.get(1))
                        ? Values.anyNumberOf(Type.STRING).after(Type.STRING.or(Value.ABSENT))
                        : Values.UNKNOWN;
            case "string.gmatch" ->
                Values.of(hasPlainCaptures(passed.get(1)) ? heap.builtin(NEXT_MATCH) : Type.UNKNOWN);
            case NEXT_MATCH -> Values.anyNumberOf(Type.STRING);
            case "string.gsub" -> {
                passed.escape();
                yield Values.of(Type.STRING, Type.WHOLE);
            }
            case "cjson.decode" -> Values.of(decoded(first));
            default -> RETURN_A_STRING.contains(name) ? Values.of(Type.STRING) : other(name, passed, site);
        };
    }

    private static Values other(String name, Values passed, LuaNode site) {
        if (name.startsWith("math.")) {
            return Values.of(Type.NUMBER);
        }
        if (name.startsWith("bit.")) {
            return Values.of(Type.of(Value.number(Digits.WHOLE).from(new Origin.Bits(site))));
        }
        passed.escape();
        return Values.UNKNOWN;
    }

    private static Type toNumber(Value value) {
        if (value.is(ValueKind.NUMBER)) {
            return Type.of(value);
        } else if (value.is(ValueKind.STRING) && value.digits().isNumber()) {
            return Type.of(
                    value.identity() instanceof String text
                            ? Value.number(Double.parseDouble(text)).from(value.origin())
                            : value.convertedTo(ValueKind.NUMBER, value.digits()));
        } else if (value.is(ValueKind.UNKNOWN) || (value.is(ValueKind.STRING) && value.digits() != Digits.NONE)) {
            return Type.of(value.convertedTo(ValueKind.NUMBER, Digits.NUMBER)).or(Value.ABSENT);
        }
        return Type.of(Value.NIL.from(value.origin()));
    }

    private static Type toText(Value value) {
        return Type.of(
                switch (value.kind()) {
                    case STRING -> value;
                    case NUMBER -> value.convertedTo(ValueKind.STRING, value.digits());
                    default -> Value.string(value.is(ValueKind.UNKNOWN) ? Digits.UNKNOWN : Digits.NONE);
                });
    }

    private static Type typeName(Value value) {
        return value.is(ValueKind.UNKNOWN)
                ? Type.STRING
                : Type.of(Value.bytes(value.kind().luaName()));
    }

    private static Type decoded(Type text) {
        Value json = text.truthy().first(value -> value.origin() != null);
        Origin origin = json == null ? null : json.origin();
        // The origin of a document inside a document would grow without end in a loop.
        return origin == null || origin instanceof Origin.Decoded
                ? Type.UNKNOWN
                : Type.of(Value.UNKNOWN.from(new Origin.Decoded(origin, null)));
    }

    private Values protectedCall(Values passed, LuaNode site) {
        Values results = inference.call(passed.get(0), passed.from(1), site);
        return (results.isNever() ? results : results.after(Type.TRUE)).or(Values.of(Type.FALSE, Type.UNKNOWN));
    }

    private static Values select(Values passed) {
        Value selector = passed.get(0).single();
        if (selector != null && "#".equals(selector.identity())) {
            return Values.of(Type.WHOLE);
        }
        Type any = passed.from(1).any();
        return Values.anyNumberOf((passed.get(0).is(ValueKind.NUMBER) ? any : any.or(Type.WHOLE)).merged());
    }

    private static Values unpack(Values passed) {
        Values results = Values.NEVER;
        for (Value value : passed.get(0).values()) {
            Table table = value.table();
            if (table == null) {
                value.escape();
                results = value.isFalsy() ? results : results.or(Values.UNKNOWN);
            } else if (passed.mayHave(1)
                    || table.isModified()
                    || table.elements().size() > MAX_UNPACKED) {
                results = results.or(Values.anyNumberOf(table.anyElement().or(Type.NIL)));
            } else {
                results = results.or(unpack(table));
            }
        }
        return results.isNever() ? Values.UNKNOWN : results;
    }

    // With a nil among the elements, Lua may take the length to end before it or after it.
    private static Values unpack(Table table) {
        List<Type> elements = table.elements();
        int certain = 0;
        while (certain < elements.size() && !elements.get(certain).mayBe(ValueKind.NIL)) {
            certain++;
        }
        Type rest = new Values(elements, table.rest()).from(certain).any();
        return new Values(List.copyOf(elements.subList(0, certain)), certain < elements.size() ? rest.merged() : rest);
    }

    private static Values next(Type tables, boolean named) {
        Type keys = Type.NIL;
        Type values = Type.NEVER;
        for (Value value : tables.values()) {
            Table table = value.table();
            if (table != null) {
                Type found = table.anyElement();
                found = (named ? found.or(table.named().merged()) : found).without(ValueKind.NIL);
                if (!found.isNever()) {
                    keys = keys.or(named ? table.keys() : Type.WHOLE);
                }
                values = values.or(found);
            } else if (!value.isFalsy() || tables.truthy().isNever()) {
                value.escape();
                keys = keys.or(named ? Operators.partOf(value) : Type.WHOLE);
                values = values.or(Operators.partOf(value));
            }
        }
        return Values.anyNumberOf(values.derivedFrom(tables)).after(keys);
    }

    private static Values changeArray(String name, Values passed) {
        Type removed = Type.NIL;
        boolean inserts = name.equals("table.insert");
        // The position, if there is one, comes before the value.
        Type inserted = passed.isOpen() ? passed.from(1).any() : passed.get(Math.max(0, passed.count() - 1));
        for (Value value : passed.get(0).values()) {
            if (value.identity() instanceof Table table) {
                if (inserts) {
                    table.put(Value.number(Digits.WHOLE), inserted);
                }
                if (!inserts || passed.mayHave(2)) {
                    table.shift();
                }
                if (name.equals("table.remove")) {
                    removed = removed.or(table.get(Value.number(Digits.WHOLE)));
                } else if (!inserts && passed.mayHave(1)) {
                    // The function that orders them is not followed.
                    table.get(Value.number(Digits.WHOLE)).escape();
                    passed.from(1).escape();
                }
            } else if (!value.isFalsy()) {
                passed.escape();
                removed = Type.UNKNOWN;
            }
        }
        return name.equals("table.remove") ? Values.anyNumberOf(removed.or(Type.NIL)) : Values.NONE;
    }

    // The capture () gives a position, and every other capture gives a string.
    private static boolean hasPlainCaptures(Type pattern) {
        return pattern.all(value -> value.identity() instanceof String text && !text.contains("()"));
    }
}
