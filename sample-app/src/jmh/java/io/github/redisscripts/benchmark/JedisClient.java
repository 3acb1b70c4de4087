package io.github.redisscripts.benchmark;

import java.util.ArrayList;
import java.util.List;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.AbstractTransaction;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.Response;

/** With a pooled connection for each caller. */
final class JedisClient implements Client {

    private final RedisClient client;
    private final String sha = Workload.sha(Workload.SCRIPT);

    JedisClient(int port) {
        ConnectionPoolConfig pool = new ConnectionPoolConfig();
        pool.setMaxTotal(64);
        pool.setMaxIdle(64);
        client = RedisClient.builder().hostAndPort(HOST, port).poolConfig(pool).build();
    }

    @Override
    public long deduct(String sku, int quantity) {
        return (Long) client.evalsha(sha, List.of("stock:" + sku), List.of(Integer.toString(quantity)));
    }

    @Override
    public long deductMany(String sku, int quantity, int calls) {
        List<Response<Object>> replies = new ArrayList<>(calls);
        try (AbstractPipeline pipeline = client.pipelined()) {
            for (int i = 0; i < calls; i++) {
                replies.add(pipeline.evalsha(sha, List.of("stock:" + sku), List.of(Integer.toString(quantity))));
            }
        }
        return replies.stream().mapToLong(reply -> (Long) reply.get()).sum();
    }

    @Override
    public long deductTwiceInATransaction(String sku, int quantity) {
        try (AbstractTransaction transaction = client.multi()) {
            for (int i = 0; i < 2; i++) {
                transaction.evalsha(sha, List.of("stock:" + sku), List.of(Integer.toString(quantity)));
            }
            return (Long) transaction.exec().get(1);
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
