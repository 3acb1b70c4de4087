package io.github.redisscripts.contract;

import io.github.redisscripts.Reply;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that one method declares.
 *
 * @param name such as {@code FlashSale.buy}
 * @param unchecked the ids of the rules switched off, by the method and by its interface
 */
public record MethodContract(
        Method method,
        String name,
        List<KeySpec> keys,
        List<ArgumentSpec> arguments,
        ResultSpec result,
        Guarantee guarantee,
        @Nullable Duration timeout,
        Set<String> unchecked) {

    public MethodContract withReply(Reply reply) {
        return new MethodContract(
                method, name, keys, arguments, result.withReply(reply), guarantee, timeout, unchecked);
    }

    public boolean readOnly() {
        return guarantee.kind() == Guarantee.Kind.READ_ONLY;
    }

    public boolean idempotent() {
        return guarantee.kind() == Guarantee.Kind.IDEMPOTENT;
    }

    /** The 1-based positions of the keys that Lua can reach by name. */
    public Map<String, Integer> keyPositions() {
        return positions(keys);
    }

    /** The 1-based positions of the arguments that Lua can reach by name. */
    public Map<String, Integer> argumentPositions() {
        return positions(arguments);
    }

    private static Map<String, Integer> positions(List<? extends Entry> entries) {
        Map<String, Integer> positions = new LinkedHashMap<>();
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            String name = entry.name();
            if (name != null && !entry.spreads()) {
                positions.put(name, i + 1);
            }
        }
        return positions;
    }
}
