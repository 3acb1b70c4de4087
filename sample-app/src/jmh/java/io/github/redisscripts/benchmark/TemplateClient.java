package io.github.redisscripts.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.data.redis.connection.ReturnType;
import org.springframework.data.redis.core.RedisCallback;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;

class TemplateClient implements Client {

    final StringRedisTemplate template;
    private final AnnotationConfigApplicationContext context;
    private final RedisScript<Long> script = RedisScript.of(Workload.SCRIPT, Long.class);

    TemplateClient(int port, Actuator actuator) {
        context = Contexts.on(port, actuator);
        context.refresh();
        template = context.getBean(StringRedisTemplate.class);
    }

    @Override
    public long deduct(String sku, int quantity) {
        return template.execute(script, List.of("stock:" + sku), Integer.toString(quantity));
    }

    /** By EVALSHA on a pooled connection: the template at its best, since execute(script) would send each body. */
    @Override
    public long deductMany(String sku, int quantity, int calls) {
        List<Object> results = template.executePipelined((RedisCallback<?>) connection -> {
            for (int i = 0; i < calls; i++) {
                connection
                        .scriptingCommands()
                        .evalSha(
                                script.getSha1(),
                                ReturnType.INTEGER,
                                1,
                                ("stock:" + sku).getBytes(UTF_8),
                                Integer.toString(quantity).getBytes(UTF_8));
            }
            return null;
        });
        return results.stream().mapToLong(Long.class::cast).sum();
    }

    /** By EVALSHA on a pooled connection, as above. */
    @Override
    public long deductTwiceInATransaction(String sku, int quantity) {
        List<Object> results = template.execute((RedisCallback<List<Object>>) connection -> {
            connection.multi();
            for (int i = 0; i < 2; i++) {
                connection
                        .scriptingCommands()
                        .evalSha(
                                script.getSha1(),
                                ReturnType.INTEGER,
                                1,
                                ("stock:" + sku).getBytes(UTF_8),
                                Integer.toString(quantity).getBytes(UTF_8));
            }
            return connection.exec();
        });
        return (Long) results.get(1);
    }

    @Override
    public void close() {
        context.close();
    }
}
