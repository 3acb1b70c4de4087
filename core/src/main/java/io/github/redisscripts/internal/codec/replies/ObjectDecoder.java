package io.github.redisscripts.internal.codec.replies;

import io.github.redisscripts.internal.contract.types.ValueType;
import io.github.redisscripts.internal.msgpack.LuaTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes {@code Object}: to a number, a string, a boolean, a list or a map. */
public final class ObjectDecoder implements Decoder {

    private static final ValueType OBJECT = ValueType.of(Object.class);

    private final Scalars scalars;
    private final ListDecoder list;
    private final MapDecoder map;

    ObjectDecoder(Scalars scalars) {
        ValueDecoder inner = new ValueDecoder(OBJECT, OBJECT, true);
        this.scalars = scalars;
        this.list = new ListDecoder(OBJECT, inner);
        this.map = new MapDecoder(OBJECT, inner, inner);
        inner.setContent(this);
    }

    @Override
    public Object view(LuaTable table) {
        return "map".equals(table.form()) ? table.withoutMapForm() : table.meaning();
    }

    @Override
    public @Nullable Object decode(Object reply, Reading reading) {
        if (reply instanceof Double number) {
            return numberOf(number, reading);
        }
        if (reply instanceof LuaTable table && !table.isSparseArray()) {
            return map.decode(reply, reading);
        }
        return reply instanceof List || reply instanceof LuaTable
                ? list.decode(reply, reading)
                : Replies.natural(reply);
    }

    private Object numberOf(Double number, Reading reading) {
        if (!scalars.exact()) {
            // A script that is moved from EVAL as it is returns no names.
            return reading.named() ? (Object) number : (Object) scalars.whole(number);
        }
        // A larger number cannot be an id that Lua has rounded.
        boolean mayBeRounded = number % 1 == 0 && Math.abs(number) <= 0x1p64;
        return mayBeRounded ? (Object) scalars.whole(number) : (Object) number;
    }

    @Override
    public String label() {
        return "Object";
    }
}
