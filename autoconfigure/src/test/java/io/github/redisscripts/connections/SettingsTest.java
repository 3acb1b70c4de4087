package io.github.redisscripts.connections;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.RedisServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

/** For tests that a client's setting is either honoured or stops startup. */
abstract class SettingsTest {

    @AutoClose
    final RedisServer redis = RedisServer.start();

    final App app = new App().on(redis);

    /** Before the servers go, so that no client waits for them. */
    @AfterEach
    void closeApplication() {
        app.close();
    }

    App with(RedisConnectionFactory factory) {
        return app.bean("factory", RedisConnectionFactory.class, () -> factory);
    }

    StringRedisTemplate template() {
        return app.get(StringRedisTemplate.class);
    }

    /** Starts the application, and sees a script count on from where its own client has left off. */
    Counter assertScriptsReachTheClientsData() {
        Counter counter = app.start(Counter.class);
        assertThat(template().opsForValue().increment("k")).isOne();
        assertThat(counter.count("k")).isEqualTo(2);
        return counter;
    }

    void assertStopsStartup(String reason) {
        assertThat(app.report(Counter.class)).contains(reason, "defaultCandidate = false");
    }
}
