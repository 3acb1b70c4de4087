package io.github.redisscripts.internal.codec.replies;

import io.github.redisscripts.internal.codec.ConversionFailure;
import io.github.redisscripts.internal.msgpack.LuaTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a Lua value that is not nil into one kind of Java value, or throws {@link ConversionFailure}. */
public sealed interface Decoder permits ScalarDecoder, ObjectDecoder, ListDecoder, MapDecoder, RecordDecoder {

    @Nullable Object decode(Object reply, Reading reading);

    /** What this decoder gets for a table: the table itself if its keys are read here, or what the table stands for. */
    default Object view(LuaTable table) {
        return table.meaning();
    }

    /** What it decodes, for a receipt's signature. This is stored data. */
    String label();

    /** The types directly inside it. */
    default List<Part> parts() {
        return List.of();
    }

    /** A component of a record, the element of a list, or the key or value of a map. */
    record Part(String name, ValueDecoder decoder, boolean required) {}
}
