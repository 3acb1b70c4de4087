package io.github.redisscripts.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.servers.RedisServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CommandTableTest {

    private static final Path TABLE = Path.of("src/main/resources/io/github/redisscripts/check/commands.txt");

    @Test
    void theTableSaysWhatTheServerSays() throws Exception {
        RedisServer server = RedisServer.shared();
        String version = server.info("redis_version").strip();
        Map<String, String> reported = CommandTable.of(server);
        if (Boolean.getBoolean("commands.update")) {
            Files.writeString(
                    TABLE, CommandTable.HEADER.formatted(version) + String.join("\n", reported.values()) + "\n");
        }
        List<String> table = Files.readAllLines(TABLE);

        if (table.get(0).contains("Redis " + version.substring(0, version.lastIndexOf('.') + 1))) {
            assertThat(table).filteredOn(line -> !line.startsWith("#")).containsExactlyElementsOf(reported.values());
        }
        // Another version has other commands, but what the table calls a write must be one there too.
        assertThat(table)
                .filteredOn(line -> line.contains(" write"))
                .map(line -> reported.get(line.substring(0, line.indexOf(' '))))
                .filteredOn(line -> line != null)
                .hasSizeGreaterThan(80)
                .allMatch(line -> line.contains(" write"));
    }
}
