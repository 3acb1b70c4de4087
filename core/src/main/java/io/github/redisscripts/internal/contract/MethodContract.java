package io.github.redisscripts.internal.contract;

import java.lang.reflect.Method;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
        EntryLayout<KeySpec> keyLayout,
        EntryLayout<ArgumentSpec> argumentLayout,
        ResultSpec result,
        Guarantee guarantee,
        @Nullable Duration timeout,
        Set<String> unchecked) {

    /** The id that leaves a script's numbers to plain Lua, when it is {@linkplain #unchecked unchecked}. */
    public static final String EXACT_NUMBERS = "exact-numbers";

    /** The id that lets two scripts share the scope of a request id, when it is {@linkplain #unchecked unchecked}. */
    public static final String SHARED_SCOPE = "shared-scope";

    /** The advice that messages give about {@link #EXACT_NUMBERS}. */
    public static final String ALLOW_ROUNDING = "To allow rounding, add @Script(unchecked = \"" + EXACT_NUMBERS + "\")";

    public boolean exactNumbers() {
        return !unchecked.contains(EXACT_NUMBERS);
    }

    public MethodContract withResult(ResultSpec resolved) {
        return new MethodContract(method, name, keyLayout, argumentLayout, resolved, guarantee, timeout, unchecked);
    }

    /** Whether it is a {@code @KeyOf} method, which runs no script. */
    public boolean givesKey() {
        return SharedKeys.keyOf(method) != null;
    }

    public boolean readOnly() {
        return guarantee.kind() == Guarantee.Kind.READ_ONLY;
    }

    public boolean idempotent() {
        return guarantee.kind() == Guarantee.Kind.IDEMPOTENT;
    }

    /** In the order in which they are sent. */
    public List<KeySpec> keys() {
        return keyLayout.entries();
    }

    /** In the order in which they are sent. */
    public List<ArgumentSpec> arguments() {
        return argumentLayout.entries();
    }

    /** The names in {@code KEYS} that are Lua arrays. */
    public Set<String> keyTables() {
        return keyLayout.spreads().stream()
                .flatMap(key -> Stream.ofNullable(key.name()))
                .collect(Collectors.toSet());
    }

    /** The names in {@code ARGV} that are Lua tables, in the order of declaration. */
    public Map<String, ArgumentShape> argumentTables() {
        Map<String, ArgumentShape> tables = new LinkedHashMap<>();
        for (ArgumentSpec argument : argumentLayout.declared()) {
            String root = argument.rootName();
            if (root != null && !(argument.root() instanceof ArgumentShape.Value)) {
                tables.put(root, argument.root());
            }
        }
        return tables;
    }
}
