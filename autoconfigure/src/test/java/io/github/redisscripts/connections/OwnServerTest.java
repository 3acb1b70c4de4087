package io.github.redisscripts.connections;

import io.github.redisscripts.Outcome;
import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TcpProxy;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.springframework.data.redis.core.StringRedisTemplate;

/** For tests that stop or reconfigure their server, or lose its replies: each has its own, behind a proxy. */
abstract class OwnServerTest {

    @AutoClose
    final RedisServer redis = RedisServer.start("lua-time-limit 50");

    @AutoClose
    final TcpProxy proxy = new TcpProxy(redis);

    final App app = new App().on(proxy.port());

    @AfterEach
    void closeApplication() {
        proxy.releaseReplies();
        app.close();
    }

    /** How often a script has counted on the key. */
    long runs(String key) {
        String count = redis.ask(jedis -> jedis.get(key));
        return count == null ? 0 : Long.parseLong(count);
    }

    StringRedisTemplate template() {
        return app.get(StringRedisTemplate.class);
    }

    <T> List<Outcome<T>> pipeline(List<? extends ScriptCall<? extends T>> calls) {
        return app.get(RedisScripts.class).pipeline(calls);
    }

    <T> List<Outcome<T>> transaction(List<? extends ScriptCall<? extends T>> calls) {
        return app.get(RedisScripts.class).transaction(calls);
    }

    /** Sends a call alone, in a pipeline or in a transaction. */
    <T> T send(Way way, ScriptCall<T> call) {
        return way.send(app, call);
    }
}
