package io.github.redisscripts.internal.program;

import io.github.redisscripts.internal.lua.LuaFragment;

/** The script that names the functions which the library's Lua needs, and which a server lacks. It writes nothing. */
public final class MissingFunctionsScript {

    public static final String SOURCE = LuaFragment.read(MissingFunctionsScript.class, "missing-functions.lua")
            .code();

    private MissingFunctionsScript() {}
}
