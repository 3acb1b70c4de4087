package io.github.redisscripts.sample.lock;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.Status;
import java.time.Duration;
import java.time.temporal.ChronoUnit;

@RedisScript("locks")
@Key(name = "lock", value = "lock:{<name>}")
interface Locks {

    /** Takes the lock, or renews it for its owner. Renewing makes the call safe to send again. */
    @Script(idempotent = true)
    boolean tryLock(String name, @Arg String owner, @Arg(unit = ChronoUnit.MILLIS) Duration lease);

    default boolean tryLock(String name, String owner) {
        return tryLock(name, owner, Duration.ofSeconds(30));
    }

    Release release(String name, @Arg String owner);

    enum Release {
        @Status(0)
        RELEASED,
        @Status(100)
        NOT_OWNER,
        @Status(200)
        NOT_HELD
    }
}
