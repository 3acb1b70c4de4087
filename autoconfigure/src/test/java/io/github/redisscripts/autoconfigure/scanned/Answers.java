package io.github.redisscripts.autoconfigure.scanned;

import io.github.redisscripts.RedisScript;

@RedisScript("startup")
interface Answers {
    int answer();
}
