package io.github.redisscripts.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.RedisServer;
import org.junit.jupiter.api.Test;

class NumbersPageTest {

    @RedisScript
    interface Ids {
        long next(@Key String counter);
    }

    @Test
    void aLargeCounterIsReadBackAsText() {
        RedisServer redis = RedisServer.shared();
        redis.run(jedis -> jedis.set("ids", "301605131024012345"));
        try (App app = new App().on(redis)) {

            app.file("next.lua", """
                    redis.call('INCR', KEYS.counter)
                    return redis.call('GET', KEYS.counter)
                    """);
            assertThat(app.start(Ids.class).next("ids")).isEqualTo(301605131024012346L);
        }
    }
}
