package io.github.redisscripts.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.internal.lua.Lua;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.servers.Tool;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Lua that goes around a script, under other tools than Redis. */
@Tag("compiler")
class SentLuaTest {

    private static final String RESOURCES = "src/main/resources/io/github/redisscripts/internal/";

    @Test
    void luacheckReportsNothing() throws IOException {
        assertThat(Tool.run("luacheck", "--no-color", RESOURCES + "program", RESOURCES + "definition"))
                .contains("reply-walk.lua", "spread-list.lua", "Total: 0 warnings / 0 errors");
    }

    /** Dragonfly has Lua 5.4, and sends a float as text even if it is whole. */
    @ParameterizedTest
    @ValueSource(strings = {"2 / 2", "{2 / 2, string.rep('x', 200)}"})
    void wholeNumberIsAnIntegerInLua54(String reply) throws Exception {
        LuaScript script = Lua.parse("return " + reply);
        String sent = new String(new Program(script, script.edit(), true, null, null, false).source(), UTF_8);
        String lua = "local reply = (function() " + sent + "\nend)() "
                + "print(math.type(type(reply) == 'table' and reply[1][1] or reply))";

        assertThat(Tool.run("lua5.4", "-e", lua)).isEqualToIgnoringNewLines("integer");
    }
}
