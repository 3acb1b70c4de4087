package io.github.redisscripts.autoconfigure.unscanned;

import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;

@RedisScript("no-such-folder")
public interface Outside {
    @Script("classpath:scripts/startup/answer.lua")
    int answer();
}
