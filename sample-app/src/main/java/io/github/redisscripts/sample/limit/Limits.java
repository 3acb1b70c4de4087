package io.github.redisscripts.sample.limit;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Status;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

@RedisScript("limits")
interface Limits {

    /** Counts one more claim and returns the claim's number. Returns nothing when the cap is reached. */
    Optional<Long> claim(@Key(name = "claims", value = "coupon:{<code>}:claims") String code, @Arg int cap);

    /** Takes a token from a bucket that starts full, and gains one each interval. */
    Token take(
            @Key(name = "bucket", value = "client:{<client>}:bucket") String client,
            @Arg int capacity,
            @Arg(unit = ChronoUnit.MILLIS) Duration interval);

    sealed interface Token {
        @Status(0)
        record Granted(long remaining) implements Token {}

        @Status(200)
        record Refused(long waitMillis) implements Token {}
    }
}
