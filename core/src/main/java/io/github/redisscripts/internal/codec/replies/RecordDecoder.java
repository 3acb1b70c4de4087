package io.github.redisscripts.internal.codec.replies;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.internal.codec.ConversionFailure;
import io.github.redisscripts.internal.contract.types.Creator;
import io.github.redisscripts.internal.msgpack.LuaTable;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Calls the constructor of a record or an exception, with values that a reply gives by name or by position. */
public final class RecordDecoder implements Decoder {

    private static final byte[] OK = "ok".getBytes(UTF_8);
    private static final byte[] MAP = "map".getBytes(UTF_8);

    private final Creator creator;
    private final List<Part> parts;
    private final byte[][] names;
    private final boolean readsPairs;
    private final @Nullable Decoder converter;

    /** Lua keeps no nil at the end of a table, so an array may end after the last component that needs a value. */
    private final int shortest;

    /**
     * @param readsPairs whether an array holds names and values in turn, as {@code @Fields} says
     * @param converter reads a string, if the application has a converter for the record
     */
    RecordDecoder(Creator creator, List<Part> parts, boolean readsPairs, @Nullable Decoder converter) {
        this.creator = creator;
        this.parts = parts;
        this.names = parts.stream().map(part -> part.name().getBytes(UTF_8)).toArray(byte[][]::new);
        this.readsPairs = readsPairs;
        this.converter = converter;
        this.shortest = 1 + parts.stream().map(Part::required).toList().lastIndexOf(true);
    }

    public String name() {
        return creator.type().getSimpleName();
    }

    public Creator creator() {
        return creator;
    }

    public boolean readsPairs() {
        return readsPairs;
    }

    public boolean hasConverter() {
        return converter != null;
    }

    @Override
    public Object view(LuaTable table) {
        if (table.form() != null && positionOf(MAP) < 0) {
            LuaTable names = table.withoutMapForm();
            return names.pairs().isEmpty() ? List.of() : names;
        }
        boolean isComponent = table.form() != null || (table.isOnlyStatus() && positionOf(OK) >= 0);
        return isComponent ? table : table.meaning();
    }

    @Override
    public @Nullable Object decode(Object reply, Reading reading) {
        if (reply instanceof LuaTable table) {
            return byName(requireOnlyNames(table), reading);
        }
        if (converter != null && Replies.isScalar(reply)) {
            return converter.decode(reply, reading);
        }
        List<?> elements = Replies.array(reply, name());
        return readsPairs ? fromPairs(elements, reading) : byPosition(elements, 0, reading);
    }

    /** Decodes what follows the code in a tuple. Pairs are one array after the code, or follow it directly. */
    @Nullable Object payload(List<?> tuple, Reading reading) {
        if (!readsPairs) {
            return byPosition(tuple, parts.isEmpty() ? tuple.size() : 1, reading);
        }
        Object pairs = tuple.size() == 2 ? tuple.get(1) : tuple.subList(1, tuple.size());
        if (pairs instanceof Sample sample) {
            return sample.decode(choice -> payload(Arrays.asList(tuple.get(0), choice), reading));
        }
        Object seen = pairs instanceof LuaTable table ? view(table) : pairs;
        return seen instanceof LuaTable named
                ? byName(requireOnlyNames(named), reading)
                : fromPairs(Replies.array(seen, name()), reading);
    }

    /** Builds the object from the elements at {@code from} and after, one for each component. */
    Object byPosition(List<?> elements, int from, Reading reading) {
        Set<Decoder> byPosition = reading.byPosition();
        if (byPosition != null) {
            byPosition.add(this);
        }
        int given = elements.size() - from;
        if (given < shortest || given > parts.size()) {
            throw Replies.wrongLength(name(), parts.size(), given, from > 0);
        }
        @Nullable Object[] values = new Object[parts.size()];
        for (int i = 0; i < values.length; i++) {
            try {
                values[i] = component(i, i < given ? elements.get(from + i) : Creator.DEFAULT, reading);
            } catch (ConversionFailure ex) {
                throw ex.in("in element " + (from + i + 1) + " (" + parts.get(i).name() + "),");
            }
        }
        return create(values, reading);
    }

    Object byName(LuaTable table, Reading reading) {
        return fromNames(table.pairs(), reading.withinNames());
    }

    private LuaTable requireOnlyNames(LuaTable table) {
        if (table.lastPosition() > 0) {
            throw Replies.unexpected(name(), table, "Return its components either all by name or all in order");
        }
        return table;
    }

    private Object fromPairs(List<?> pairs, Reading reading) {
        Replies.requirePairs(pairs, name());
        for (int i = 0; i < pairs.size(); i += 2) {
            if (!Replies.isScalar(pairs.get(i)) && !(pairs.get(i) instanceof Sample)) {
                throw Replies.unexpected(
                        "the name of a field of " + name(),
                        pairs.get(i),
                        "It has @Fields, so return {name, value, ...}");
            }
        }
        return fromNames(pairs, reading);
    }

    private Object fromNames(List<?> pairs, Reading reading) {
        @Nullable Object[] values = new Object[parts.size()];
        Arrays.fill(values, Creator.DEFAULT);
        boolean hasUnknownName = false;
        for (int i = 0; i < pairs.size(); i += 2) {
            hasUnknownName |= pairs.get(i) instanceof Sample;
            int position = pairs.get(i) instanceof byte[] name ? positionOf(name) : -1;
            if (position >= 0 && values[position] != Creator.DEFAULT) {
                throw new ConversionFailure("expected " + name() + ", got the field '"
                        + parts.get(position).name() + "' twice");
            } else if (position >= 0) {
                values[position] = pairs.get(i + 1);
            }
        }
        for (int i = 0; i < values.length; i++) {
            Object reply = values[i] == Creator.DEFAULT && hasUnknownName ? Sample.ANY : values[i];
            if (reply == Creator.DEFAULT && readsPairs && parts.get(i).required()) {
                throw missing(parts.get(i), pairs);
            }
            try {
                values[i] = component(i, reply, reading);
            } catch (ConversionFailure ex) {
                throw ex.in("in the field '" + parts.get(i).name() + "',");
            }
        }
        return create(values, reading);
    }

    private ConversionFailure missing(Part part, List<?> pairs) {
        return new ConversionFailure("expected " + name()
                + (pairs.isEmpty()
                        ? ", got no fields. Declare it Optional or @Nullable if the hash can be missing"
                        : ", got no field '" + part.name()
                                + "'. Declare that component Optional or @Nullable if it can be missing"));
    }

    /** The reply is {@link Creator#DEFAULT} for a component that was left out. */
    private @Nullable Object component(int index, @Nullable Object reply, Reading reading) {
        ValueDecoder decoder = parts.get(index).decoder();
        if (!creator.parameters().get(index).hasDefault()) {
            return decoder.decode(reply == Creator.DEFAULT ? null : reply, reading);
        }
        if (reply instanceof Sample sample) {
            return sample.decode(choice -> component(index, choice, reading));
        }
        // A Kotlin default also applies to a nil that the type cannot take.
        return reply == Creator.DEFAULT || (decoder.view(reply, reading) == null && !decoder.takesNil())
                ? Creator.DEFAULT
                : decoder.decode(reply, reading);
    }

    private int positionOf(byte[] name) {
        for (int i = 0; i < names.length; i++) {
            if (Arrays.equals(names[i], name)) {
                return i;
            }
        }
        return -1;
    }

    private Object create(@Nullable Object[] values, Reading reading) {
        try {
            return reading.isTrial() ? Reading.UNBUILT : creator.factory().create(values);
        } catch (InvocationTargetException ex) {
            throw new ConversionFailure("the constructor of " + name() + " refused it", ex.getCause());
        } catch (ReflectiveOperationException ex) {
            throw new IllegalStateException(
                    "Cannot call the constructor of " + creator.type().getName(), ex);
        }
    }

    @Override
    public String label() {
        return readsPairs ? "fields" : "record";
    }

    @Override
    public List<Part> parts() {
        return parts;
    }
}
