package io.github.redisscripts.benchmark;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.ArrayList;
import java.util.List;

final class LettuceClient implements Client {

    private final RedisClient client;
    private final RedisCommands<String, String> commands;
    private final StatefulRedisConnection<String, String> pipelined;
    private final String script;
    private final String sha;
    private final boolean bySha;

    LettuceClient(int port, String script, boolean bySha) {
        this.client = RedisClient.create(RedisURI.create(HOST, port));
        this.commands = client.connect().sync();
        this.pipelined = client.connect();
        this.script = script;
        this.sha = commands.scriptLoad(script);
        this.bySha = bySha;
        pipelined.setAutoFlushCommands(false);
    }

    @Override
    public long deduct(String sku, int quantity) {
        String[] keys = {"stock:" + sku};
        return bySha
                ? commands.<Long>evalsha(sha, ScriptOutputType.INTEGER, keys, Integer.toString(quantity))
                : commands.<Long>eval(script, ScriptOutputType.INTEGER, keys, Integer.toString(quantity));
    }

    @Override
    public long deductMany(String sku, int quantity, int calls) {
        RedisAsyncCommands<String, String> async = pipelined.async();
        List<RedisFuture<Long>> replies = new ArrayList<>(calls);
        for (int i = 0; i < calls; i++) {
            replies.add(async.evalsha(
                    sha, ScriptOutputType.INTEGER, new String[] {"stock:" + sku}, Integer.toString(quantity)));
        }
        pipelined.flushCommands();
        return replies.stream()
                .mapToLong(reply -> reply.toCompletableFuture().join())
                .sum();
    }

    @Override
    public void close() {
        client.shutdown();
    }
}
