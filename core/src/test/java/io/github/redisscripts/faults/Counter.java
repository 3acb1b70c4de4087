package io.github.redisscripts.faults;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.scripts.Lua;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import reactor.core.publisher.Mono;

/** Scripts that count their own runs, so that a test can see each one. */
@RedisScript
interface Counter {

    @Lua("return redis.call('INCR', KEYS.key)")
    long count(@Key String key);

    @Script("count")
    CompletableFuture<Long> countAsync(@Key String key);

    @Script("count")
    Mono<Long> countMono(@Key String key);

    @Script("count")
    ScriptCall<Long> countCall(@Key String key);

    @Script(value = "count", timeout = "200ms")
    long countBriefly(@Key String key);

    @Script(value = "count", timeout = "200ms")
    CompletableFuture<Long> countBrieflyAsync(@Key String key);

    @Script(value = "count", timeout = "200ms")
    ScriptCall<Long> countBrieflyCall(@Key String key);

    @Script(value = "count", idempotent = true)
    long countAtLeastOnce(@Key String key);

    @Script(value = "count", idempotent = true)
    ScriptCall<Long> countAtLeastOnceCall(@Key String key);

    @Script(value = "count", idempotent = true, timeout = "500ms")
    long countAtLeastOnceBriefly(@Key String key);

    @Lua("redis.call('INCR', KEYS.first) return redis.call('INCR', KEYS.second)")
    long countBoth(@Key String first, @Key String second);

    @Script("countBoth")
    CompletableFuture<Long> countBothAsync(@Key String first, @Key String second);

    @Script("countBoth")
    ScriptCall<Long> countBothCall(@Key String first, @Key String second);

    @Lua("redis.call('INCR', KEYS.key) return {err = ARGV.error}")
    void countThenFail(@Key String key, @Arg String error);

    @Lua("return redis.call('GET', KEYS.key) or 0")
    @Script(readOnly = true)
    long read(@Key String key);

    @Lua("return redis.call('RPUSH', KEYS.list, ARGV.value)")
    ScriptCall<Long> append(@Key String list, @Arg int value);

    /** The same effect from another script. */
    @Lua("local length = redis.call('RPUSH', KEYS.list, ARGV.value) return length")
    ScriptCall<Long> appendToo(@Key String list, @Arg int value);

    @Lua("redis.call('INCR', KEYS.key) return {'a long enough string', {1, 2, 3}}")
    @Script(idempotent = true)
    List<Object> nested(@Key String key);
}
