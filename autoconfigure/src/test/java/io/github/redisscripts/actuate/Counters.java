package io.github.redisscripts.actuate;

import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.scripts.Lua;

@RedisScript
interface Counters {

    @Lua("return redis.call('INCR', KEYS.key)")
    long add(@Key String key);

    @Script(readOnly = true)
    @Lua("return tonumber(redis.call('GET', KEYS.key) or '0')")
    long read(@Key String key);
}
