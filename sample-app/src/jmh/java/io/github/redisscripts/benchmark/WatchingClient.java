package io.github.redisscripts.benchmark;

import java.util.List;
import org.springframework.data.redis.core.RedisOperations;
import org.springframework.data.redis.core.SessionCallback;

/** The same deduction with no script: read, then write unless the key has changed, and else start again. */
final class WatchingClient extends TemplateClient {

    WatchingClient(int port) {
        super(port, Actuator.ABSENT);
    }

    @Override
    public long deduct(String sku, int quantity) {
        String key = "stock:" + sku;
        return template.execute(new SessionCallback<Long>() {
            @Override
            public <K, V> Long execute(RedisOperations<K, V> bound) {
                List<Object> results = List.of();
                while (results.isEmpty()) {
                    template.watch(key);
                    if (Long.parseLong(template.opsForValue().get(key)) < quantity) {
                        template.unwatch();
                        return -1L;
                    }
                    template.multi();
                    template.opsForValue().decrement(key, quantity);
                    results = template.exec();
                }
                return (Long) results.get(0);
            }
        });
    }
}
