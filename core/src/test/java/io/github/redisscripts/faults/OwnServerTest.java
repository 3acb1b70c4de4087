package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static io.github.redisscripts.servers.RedisServer.waitUntil;

import io.github.redisscripts.Outcome;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.internal.invoke.Deployment;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TcpProxy;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.time.Duration;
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

    final Scripts fixture = new Scripts().on(proxy.port());

    @AfterEach
    void closeApplication() {
        proxy.releaseReplies();
        fixture.close();
    }

    /** How often a script has counted on the key. */
    long runs(String key) {
        String count = redis.ask(jedis -> jedis.get(key));
        return count == null ? 0 : Long.parseLong(count);
    }

    Scripts in(String mode) {
        if (mode.equals("function")) {
            assumeRedis7("Function mode");
        }
        return fixture.mode(mode);
    }

    /** Cuts the application off, and waits until it has noticed. */
    void disconnect() {
        proxy.suspend();
        Deployment deployment = fixture.catalog().deployments().get(0);
        waitUntil(
                "the client has noticed",
                () -> deployment
                        .nodes()
                        .inspect(deployment.programs(), Duration.ofSeconds(10))
                        .get(0)
                        .detail()
                        .contains("refused"));
    }

    /** The application's own connection. */
    @SuppressWarnings("deprecation")
    StatefulRedisConnection<?, ?> sharedConnection() {
        Object commands = fixture.connections().getConnection().getNativeConnection();
        return ((RedisAsyncCommands<?, ?>) commands).getStatefulConnection();
    }

    StringRedisTemplate template() {
        return fixture.template();
    }

    <T> List<Outcome<T>> pipeline(List<? extends ScriptCall<? extends T>> calls) {
        return fixture.factory().pipeline(calls);
    }

    <T> List<Outcome<T>> transaction(List<? extends ScriptCall<? extends T>> calls) {
        return fixture.factory().transaction(calls);
    }

    /** Sends a call alone, in a pipeline or in a transaction. */
    <T> T send(Way way, ScriptCall<T> call) {
        return way.send(fixture, call);
    }
}
