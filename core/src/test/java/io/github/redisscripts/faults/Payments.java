package io.github.redisscripts.faults;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.scripts.Lua;
import java.util.concurrent.CompletableFuture;
import reactor.core.publisher.Mono;

/** Scripts that count their own runs, and that must each run once. */
@RedisScript
interface Payments {

    @Lua("return redis.call('INCRBY', KEYS.key, ARGV.cents)")
    @Script(exactlyOnce = true)
    ScriptCall<Long> pay(@Key String key, @Arg long cents);

    @Script(value = "pay", exactlyOnce = true)
    Mono<Long> payOnSubscription(@Key String key, @Arg long cents);

    @Script(value = "pay", exactlyOnce = true)
    CompletableFuture<Long> payAsync(@Key String key, @Arg long cents);

    @Script("pay")
    ScriptCall<Long> payOnce(@RequestId(scope = "payments") String id, @Key String key, @Arg long cents);
}
