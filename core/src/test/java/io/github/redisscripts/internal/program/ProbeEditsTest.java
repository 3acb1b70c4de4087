package io.github.redisscripts.internal.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.github.redisscripts.internal.lua.Edits;
import io.github.redisscripts.internal.lua.InvalidLuaException;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.ScriptGenerator;
import io.github.redisscripts.servers.RedisServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ByteArrayResource;
import redis.clients.jedis.Jedis;

@Tag("compiler")
class ProbeEditsTest {

    private static final int SCRIPTS = 2000;

    @Test
    void anyScriptStillCompilesAndKeepsItsLines() {
        int valid = 0;
        try (RedisServer redis = RedisServer.start();
                Jedis jedis = redis.connect()) {
            for (int seed = 0; seed < SCRIPTS; seed++) {
                String lua = new ScriptGenerator(seed * 0x9E3779B97F4A7C15L).script();
                LuaScript script;
                try {
                    script = LuaScript.read(new ByteArrayResource(lua.getBytes(ISO_8859_1)), "generated.lua");
                } catch (InvalidLuaException invalid) {
                    continue;
                }
                valid++;
                Edits edits = script.edit();
                int lines = Chunk.of(edits.apply()).lines();

                Program program = new Program(script, edits, true, null, null, true);

                assertThatCode(() -> jedis.scriptLoad(program.source())).as(lua).doesNotThrowAnyException();
                assertThat(Chunk.of(edits.apply()).lines()).as(lua).isEqualTo(lines);
            }
        }
        assertThat(valid).isGreaterThan(SCRIPTS / 2);
    }
}
