package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.RedisScript;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.servers.RedisServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Documents that could keep the replacement of {@code cjson.encode} busy, on a server that would not survive that. */
class JsonEncodingTest {

    @AutoClose
    private final RedisServer redis = RedisServer.withCappedMemory();

    @AutoClose
    private final Scripts scripts = new Scripts(redis);

    @RedisScript
    interface Encoding {
        String encode();
    }

    private String encode(String lua) {
        return scripts.create(Encoding.class, lua).encode();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "seen[202612310000001] = 1798706889123457",
                "seen[202612310000001] = false",
                "seen[1e14 + 0.25], seen[1e14 + 0.375] = 1e15, 2e15"
            })
    void twoKeysWithOneTextAreAClearError(String edit) {
        String lua = "local seen = cjson.decode('{\"202612310000001\":1798706889123456}') " + edit
                + " return cjson.encode({seen = seen})";

        assertThatThrownBy(() -> encode(lua))
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContaining("cjson.encode would write one key twice");
    }

    @Test
    void refusedDocumentKeepsItsNumbers() {
        assertThat(encode("""
                local seen = {['202612310000001'] = 1e15, [202612310000001] = 2e15}
                local ran = pcall(cjson.encode, seen)
                return tostring(ran) .. ' ' .. type(seen['202612310000001']) .. ' ' .. type(seen[202612310000001])""")).isEqualTo("false number number");
    }

    @Test
    void stringsThatLookMarkedStayStrings() {
        assertThat(encode("return cjson.encode({'~1', 1e15, '~~2', '~~~~3'})"))
                .isEqualTo("[\"~1\",1000000000000000,\"~~2\",\"~~~~3\"]");
    }

    @Test
    void documentThatCjsonRefusesAtOnceIsNotSearchedToItsEnd() {
        String lua = "local t = {1e15} for i = 1, 60 do t = {t, t} end return cjson.encode({type, t})";

        assertThatThrownBy(() -> encode(lua)).hasMessageContaining("type not supported");
    }

    @Test
    void largeDocumentIsSearchedToItsEnd() {
        String lua = "local t = {} for i = 1, 60000 do t[i] = {1, 2} end t[#t + 1] = {1e15} return cjson.encode(t)";

        assertThat(encode(lua)).endsWith("[1,2],[1000000000000000]]");
    }
}
