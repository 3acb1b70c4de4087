package io.github.redisscripts.benchmark;

import java.util.List;
import org.redisson.Redisson;
import org.redisson.api.RBatch;
import org.redisson.api.RScript;
import org.redisson.api.RScriptAsync;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;

final class RedissonScriptClient implements Client {

    private final RedissonClient client;
    private final RScript scripts;
    private final String sha = Workload.sha(Workload.SCRIPT);

    RedissonScriptClient(int port) {
        Config config = new Config();
        config.useSingleServer().setAddress("redis://" + HOST + ":" + port);
        client = Redisson.create(config);
        scripts = client.getScript(StringCodec.INSTANCE);
    }

    @Override
    public long deduct(String sku, int quantity) {
        return scripts.<Long>evalSha(
                RScript.Mode.READ_WRITE,
                sha,
                RScript.ReturnType.LONG,
                List.of("stock:" + sku),
                Integer.toString(quantity));
    }

    @Override
    public long deductMany(String sku, int quantity, int calls) {
        RBatch batch = client.createBatch();
        RScriptAsync queued = batch.getScript(StringCodec.INSTANCE);
        for (int i = 0; i < calls; i++) {
            queued.evalShaAsync(
                    RScript.Mode.READ_WRITE,
                    sha,
                    RScript.ReturnType.LONG,
                    List.of("stock:" + sku),
                    Integer.toString(quantity));
        }
        return batch.execute().getResponses().stream()
                .mapToLong(Long.class::cast)
                .sum();
    }

    @Override
    public void close() {
        client.shutdown();
    }
}
