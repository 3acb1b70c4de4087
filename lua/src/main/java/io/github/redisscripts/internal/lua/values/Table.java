package io.github.redisscripts.internal.lua.values;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.commands.ReplyType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All the tables that one constructor, one call or one input makes. This object holds their initial contents and
 * everything that the script ever writes to them, in any order. It is therefore valid for every alias at all times.
 */
public final class Table implements Reference {

    private final Heap heap;
    private final @Nullable LuaNode site;
    private final Type absent;

    private final List<Type> elements = new ArrayList<>();
    private Type rest = Type.NEVER;
    private final Map<String, Type> fields = new LinkedHashMap<>();

    @Nullable ReplyType reply;

    private final Map<Object, Type> written = new HashMap<>();
    private Type writtenAtAnyNumber = Type.NEVER;
    private Type writtenAtAnyName = Type.NEVER;
    private Type numbered = Type.NEVER;
    private Type named = Type.NEVER;

    private Type initialKeys = Type.NEVER;
    private boolean modified;
    private boolean computedNames;
    private boolean shifted;
    private boolean escaped;
    private int readInPass;

    /** @param absent what a key without a value reads as */
    Table(Heap heap, @Nullable LuaNode site, Value absent) {
        this.heap = heap;
        this.site = site;
        this.absent = Type.of(absent);
    }

    /** The constructor or call that makes this table; null for an input. */
    public @Nullable LuaNode site() {
        return site;
    }

    /** What the command table says of this table, if it is a reply. */
    public @Nullable ReplyType reply() {
        return reply;
    }

    /** The elements that this table starts with, from position 1. Any of them may be nil. */
    public List<Type> elements() {
        return Collections.unmodifiableList(elements);
    }

    /** The type of any further initial elements, whose number is unknown. */
    public Type rest() {
        return rest;
    }

    /** The names of the fields that this table starts with. */
    public Set<String> names() {
        return Collections.unmodifiableSet(fields.keySet());
    }

    /** Whether the script may change this table after it is made. */
    public boolean isModified() {
        return modified;
    }

    /** All that this table may ever hold at a numeric key. */
    public Type numbered() {
        return numbered;
    }

    /** All that this table may ever hold at any other key. */
    public Type named() {
        return named;
    }

    /** The names that this table starts with, and then those that the script assigns to. */
    public Set<String> allNames() {
        Set<String> names = new LinkedHashSet<>(fields.keySet());
        written.keySet().stream()
                .filter(String.class::isInstance)
                .map(String.class::cast)
                .sorted()
                .forEach(names::add);
        return names;
    }

    /** Whether the script assigns to a field whose name the script computes, other than from its input or a reply. */
    public boolean hasComputedNames() {
        return computedNames;
    }

    public Type field(String name) {
        return named.isNever() && !escaped ? absent : get(Value.string(name));
    }

    public Type element(int position) {
        return get(Value.number(position));
    }

    /** Whether its contents are unknown. Asking counts as a read, so a later change repeats the pass. */
    boolean isEscaped() {
        readInPass = heap.pass;
        return escaped;
    }

    /** Each evaluation of a constructor gives the same positions and names, in the same order. */
    void startWith(int index, Type type) {
        if (index == elements.size()) {
            elements.add(Type.NEVER);
        }
        elements.set(index, join(elements.get(index), type));
        numbered = join(numbered, type);
    }

    void startWith(String name, Type type) {
        fields.put(name, join(fields.getOrDefault(name, Type.NEVER), type));
        named = join(named, type);
    }

    void startWithRest(Type type) {
        rest = join(rest, type);
        numbered = join(numbered, type);
    }

    void startWithEntries(Type keys, Type values) {
        initialKeys = keys;
        writtenAtAnyName = join(writtenAtAnyName, values);
        named = join(named, values);
    }

    /** Whether this table is a map of the input, by its keys. */
    public boolean isInputMap() {
        return !initialKeys.isNever();
    }

    Type get(Value key) {
        if (isEscaped()) {
            return Type.UNKNOWN;
        }
        if (key.identity() instanceof Double position && !shifted) {
            return withWrites(initialAt(position), position + 0.0, writtenAtAnyNumber);
        }
        if (key.identity() instanceof String name) {
            return withWrites(fields.getOrDefault(name, absent), name, writtenAtAnyName);
        }
        // A computed key may pick any of the values, so the type is marked as merged and no rule reports a single
        // value.
        Type found = key.is(ValueKind.NUMBER) ? numbered : named;
        if (key.is(ValueKind.UNKNOWN)) {
            found = numbered.or(named);
        }
        return elements.isEmpty() && fields.isEmpty() && !modified
                ? found.or(absent)
                : found.or(absent).merged();
    }

    private Type initialAt(double position) {
        if (position < 1 || position != Math.rint(position)) {
            return absent;
        }
        return position <= elements.size() ? elements.get((int) position - 1) : rest.or(absent);
    }

    private Type withWrites(Type initial, Object key, Type anywhere) {
        Type writes = written.getOrDefault(key, Type.NEVER).or(anywhere);
        return writes.isNever() ? initial : initial.or(writes).merged();
    }

    void put(Value key, Type type) {
        markModified();
        // Adding 0.0 turns -0.0 into 0.0, which is the same key.
        Object identity = key.identity() instanceof Double position ? (Object) (position + 0.0) : key.identity();
        boolean computed = !(identity instanceof Double || identity instanceof String);
        if (computed) {
            key.escape();
        } else {
            written.put(requireNonNull(identity), join(written.getOrDefault(identity, Type.NEVER), type));
        }
        if (key.is(ValueKind.NUMBER) || key.is(ValueKind.UNKNOWN)) {
            writtenAtAnyNumber = computed ? join(writtenAtAnyNumber, type) : writtenAtAnyNumber;
            numbered = join(numbered, type);
        }
        if (!key.is(ValueKind.NUMBER)) {
            writtenAtAnyName = computed ? join(writtenAtAnyName, type) : writtenAtAnyName;
            computedNames |= computed && key.origin() == null;
            named = join(named, type);
        }
    }

    /** Notes that its elements may change places. */
    void shift() {
        markModified();
        if (!shifted) {
            shifted = true;
            changed();
        }
    }

    /** What {@code ipairs} or {@code unpack} may give. */
    Type anyElement() {
        return modified || !elements.isEmpty() ? numbered.merged() : numbered;
    }

    /** What {@code pairs} may give as keys. */
    Type keys() {
        if (isInputMap() && !modified) {
            return initialKeys;
        }
        Type positions = modified ? Type.NUMBER : Type.WHOLE;
        Type keys = numbered.isNever() ? Type.NEVER : positions;
        if (named.isNever()) {
            return keys;
        }
        return writtenAtAnyName.isNever() ? keys.or(Type.STRING).merged() : Type.UNKNOWN;
    }

    @Override
    public void escape() {
        if (!escaped) {
            escaped = true;
            changed();
            heap.escaping.add(numbered);
            heap.escaping.add(named);
        }
    }

    private void markModified() {
        if (!modified) {
            modified = true;
            changed();
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private Type join(Type old, Type added) {
        Type joined = old.or(added);
        if (escaped) {
            added.escape();
        } else if (joined != old) {
            changed();
        }
        return joined;
    }

    private void changed() {
        heap.stale |= readInPass == heap.pass;
    }
}
