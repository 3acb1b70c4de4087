package io.github.redisscripts.lua;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.Set;
import org.springframework.core.io.ByteArrayResource;

/** Scripts from text, for tests. */
public final class Lua {

    private Lua() {}

    public static LuaScript parse(String code) throws InvalidLuaException {
        return parse(code.getBytes(UTF_8));
    }

    /** The bytes to send, with these names replaced by their positions. */
    public static byte[] rewrite(LuaScript script, Map<String, Integer> keys, Map<String, Integer> arguments) {
        Edits edits = script.edit();
        NameRewriter names = new NameRewriter(script, edits);
        names.rewrite(Input.KEYS, keys, Set.of());
        names.rewrite(Input.ARGV, arguments, Set.of());
        return edits.apply();
    }

    public static LuaScript parse(byte[] code) throws InvalidLuaException {
        return LuaScript.read(new ByteArrayResource(code), "test.lua");
    }
}
