package io.github.redisscripts.internal.codec.replies;

import io.github.redisscripts.internal.codec.ConversionFailure;
import io.github.redisscripts.internal.contract.types.ValueType;
import io.github.redisscripts.internal.msgpack.LuaTable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.CollectionUtils;

/** Decodes a map from a table's entries, or from an array of keys and values in turn. */
public record MapDecoder(ValueType type, ValueDecoder key, ValueDecoder value) implements Decoder {

    @Override
    public Object view(LuaTable table) {
        return table.withoutMapForm();
    }

    @Override
    public Object decode(Object reply, Reading reading) {
        List<?> pairs = reply instanceof LuaTable table ? table.pairs() : Replies.array(reply, type);
        Reading inner = reply instanceof LuaTable ? reading.withinNames() : reading;
        Replies.requirePairs(pairs, type);
        Map<@Nullable Object, @Nullable Object> map = CollectionUtils.newLinkedHashMap(pairs.size() / 2);
        for (int i = 0; i < pairs.size(); i += 2) {
            try {
                map.put(key.decode(pairs.get(i), inner), value.decode(pairs.get(i + 1), inner));
            } catch (ConversionFailure ex) {
                throw ex.in("in entry " + (i / 2 + 1) + ",");
            }
        }
        if (map.size() * 2 != pairs.size() && !reading.isTrial()) {
            throw new ConversionFailure(
                    "expected " + type + ", got pairs with the same key, of which one would be lost");
        }
        return map;
    }

    @Override
    public String label() {
        return "map";
    }

    @Override
    public List<Part> parts() {
        return List.of(new Part("key", key, true), new Part("value", value, true));
    }
}
