package io.github.redisscripts.connections;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.scripts.Lua;
import java.util.concurrent.CompletableFuture;

/** Scripts that count their own runs, so that a test can see each one. */
@RedisScript
interface Counter {

    @Lua("return redis.call('INCR', KEYS.key)")
    long count(@Key String key);

    @Script("count")
    CompletableFuture<Long> countAsync(@Key String key);

    @Script("count")
    ScriptCall<Long> countCall(@Key String key);

    @Lua("redis.call('INCR', KEYS.first) return redis.call('INCR', KEYS.second)")
    long countBoth(@Key String first, @Key String second);

    @Lua("return redis.call('GET', KEYS.key) or 0")
    @Script(readOnly = true)
    long read(@Key String key);

    @Lua("return redis.call('RPUSH', KEYS.list, ARGV.value)")
    ScriptCall<Long> append(@Key String list, @Arg int value);

    /** The same effect from another script. */
    @Lua("local length = redis.call('RPUSH', KEYS.list, ARGV.value) return length")
    ScriptCall<Long> appendToo(@Key String list, @Arg int value);
}
