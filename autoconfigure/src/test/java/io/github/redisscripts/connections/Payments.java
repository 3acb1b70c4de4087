package io.github.redisscripts.connections;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.scripts.Lua;

/** Scripts that count their own runs, and that must each run once. */
@RedisScript
interface Payments {

    @Lua("return redis.call('INCRBY', KEYS.key, ARGV.cents)")
    @Script(exactlyOnce = true)
    ScriptCall<Long> pay(@Key String key, @Arg long cents);

    @Script("pay")
    ScriptCall<Long> payOnce(@RequestId(scope = "payments") String id, @Key String key, @Arg long cents);
}
