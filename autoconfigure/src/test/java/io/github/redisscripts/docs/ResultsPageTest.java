package io.github.redisscripts.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Reply;
import io.github.redisscripts.Script;
import io.github.redisscripts.Status;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.RedisServer;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResultsPageTest {

    private static final String BEFORE = """
            if redis.call('SET', KEYS.key, ARGV.value, 'NX') then return 'OK' end
            return 'EXISTS'
            """;

    private static final String AFTER = """
            if redis.call('SET', KEYS.key, ARGV.value, 'NX') then return {0, 'created'} end
            return {100, 'exists'}
            """;

    @RedisScript
    interface Migrating {
        enum Creation {
            @Status(value = 0, text = "OK")
            CREATED,
            @Status(value = 100, text = "EXISTS")
            EXISTS
        }

        @Script(reply = Reply.EITHER)
        Creation create(@Key String key, @Arg String value);
    }

    @ParameterizedTest
    @ValueSource(strings = {BEFORE, AFTER})
    void callersSeeNoDifferenceWhileAScriptMigrates(String script) {
        try (App app = new App().on(RedisServer.shared()).file("create.lua", script)) {
            Migrating migrating = app.start(Migrating.class);
            String key = UUID.randomUUID().toString();

            assertThat(migrating.create(key, "first")).isEqualTo(Migrating.Creation.CREATED);
            assertThat(migrating.create(key, "second")).isEqualTo(Migrating.Creation.EXISTS);
        }
    }
}
