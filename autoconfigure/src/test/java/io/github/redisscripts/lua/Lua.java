package io.github.redisscripts.lua;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.springframework.core.io.ByteArrayResource;

/** Scripts from text, for tests. */
public final class Lua {

    private Lua() {}

    public static LuaScript parse(String code) throws InvalidLuaException {
        return parse(code.getBytes(UTF_8));
    }

    public static LuaScript parse(byte[] code) throws InvalidLuaException {
        return LuaScript.read(new ByteArrayResource(code), "test.lua");
    }
}
