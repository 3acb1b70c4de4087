package io.github.redisscripts.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Arg;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.Script;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.RedisCluster;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.core.StringRedisTemplate;

class OperatingPageTest {

    @RedisScript
    interface Sessions {
        @Script(source = "return redis.call('SCAN', ARGV.cursor, 'MATCH', 'session:*')", readOnly = true)
        Page scan(@Arg String cursor);

        record Page(String cursor, List<String> keys) {}
    }

    @Test
    void scanFindsTheKeysOfEveryMaster() {
        try (App app = new App().with(RedisCluster.shared().property())) {
            app.start(Sessions.class);
            List<String> keys =
                    IntStream.range(0, 100).mapToObj(i -> "session:" + i).toList();
            keys.forEach(key -> app.get(StringRedisTemplate.class).opsForValue().set(key, "x"));
            RedisScripts redisScripts = app.get(RedisScripts.class);
            Set<String> found = new HashSet<>();

            for (Sessions master : redisScripts.onEachMaster(Sessions.class)) {
                String cursor = "0";
                do {
                    Sessions.Page page = master.scan(cursor);
                    found.addAll(page.keys());
                    cursor = page.cursor();
                } while (!cursor.equals("0"));
            }

            assertThat(found).containsAll(keys);
        }
    }
}
