package io.github.redisscripts.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("not-boot3")
class CoverageTest {

    @AutoClose
    private final App app = new App().on(RedisServer.shared()).with(ScriptProbe.class);

    @TempDir
    private Path folder;

    @RedisScript
    interface Signs {
        @Lua("""
                --- @include "lib/sign"
                local n = tonumber(ARGV.n)
                if n == 13 then error('unlucky') end
                return sign(
                  n)""")
        long sign(@Arg int n);

        @Lua("""
                -- Nothing calls this script.
                if ARGV.text == '' then return 0 end
                return 1""")
        long never(@Arg String text);

        @Script(source = "--- @include 'lib/sign'\nreturn sign(1)")
        long inline();
    }

    @RedisScript("classpath:scripts/startup")
    interface OnTheClassPath {
        long answer();
    }

    private String lcov() throws IOException {
        Path file = folder.resolve("new/lcov.info");
        app.get(ScriptProbe.class).writeLcov(file);
        return Files.readString(file);
    }

    @Test
    void countsTheLinesAndBranchesOfEachFileOverAllMethods() throws IOException {
        Signs signs = app.file("lib/sign.lua", """
                        local function sign(n)
                          if n > 0 then
                            return 1
                          elseif n < 0 then
                            return -1
                          else
                            return 0
                          end
                        end
                        """).start(Signs.class);
        signs.sign(5);
        signs.sign(0);
        signs.inline();
        assertThatThrownBy(() -> signs.sign(13)).isInstanceOf(ScriptFailedException.class);

        assertThat(lcov().replace('\\', '/').replaceAll("SF:.*/scripts\\d+/", "SF:"))
                .isEqualToNormalizingWhitespace("""
                        SF:lib/sign.lua
                          BRDA:2,2,0,2 BRDA:2,2,1,0 BRDA:2,2,2,1 BRF:3 BRH:2
                          DA:1,4 DA:2,3 DA:3,2 DA:4,1 DA:5,0 DA:7,1 LF:6 LH:5
                        end_of_record
                        SF:never.lua
                          BRDA:2,0,0,- BRDA:2,0,1,- BRF:2 BRH:0
                          DA:2,0 DA:3,0 LF:2 LH:0
                        end_of_record
                        SF:sign.lua
                          BRDA:3,0,0,1 BRDA:3,0,1,2 BRF:2 BRH:2
                          DA:2,3 DA:3,3 DA:4,2 LF:3 LH:3
                        end_of_record
                        """);
    }

    @Test
    void namesTheSourceOfAFileOnTheClassPath() throws IOException {
        app.start(OnTheClassPath.class).answer();

        Path source = Path.of("src/test/resources/scripts/startup/answer.lua").toAbsolutePath();
        assertThat(lcov()).isEqualTo("SF:" + source + "\nBRF:0\nBRH:0\nDA:1,1\nLF:1\nLH:1\nend_of_record\n");
    }
}
