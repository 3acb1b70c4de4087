package io.github.redisscripts.internal.client.connection;

import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.settings.Address;
import io.github.redisscripts.internal.client.settings.Login;
import io.github.redisscripts.internal.client.timing.Scheduler;
import io.github.redisscripts.internal.client.timing.WarningThrottle;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ConcurrentLruCache;

/**
 * What all connections to one address share: how to log in, which server they must find there, its outage, and the log
 * of its problems. A problem is logged at most every ten seconds, and never with a key, an argument or a password.
 */
public final class Server {

    private static final Log logger = LogFactory.getLog("io.github.redisscripts.transport");
    private static final Duration LOG_PERIOD = Duration.ofSeconds(10);
    private static final int PROBLEMS_REMEMBERED = 16;

    final Login login;
    final @Nullable Predicate<Result.Value> isMember;
    private final Address address;
    private final Scheduler scheduler;
    private final ConcurrentLruCache<String, WarningThrottle> throttles;
    private final AtomicReference<@Nullable Long> troubledSince = new AtomicReference<>();
    private final Outage outage = new Outage();
    private volatile boolean expectsMaster;

    /** @param isMember tests a reply to {@code CLUSTER NODES}; null if any server will do */
    public Server(Address address, Login login, @Nullable Predicate<Result.Value> isMember, Scheduler scheduler) {
        this.address = address;
        this.login = login;
        this.isMember = isMember;
        this.scheduler = scheduler;
        this.throttles = new ConcurrentLruCache<>(
                PROBLEMS_REMEMBERED, text -> new WarningThrottle(LOG_PERIOD, scheduler.nanoTime()));
    }

    public Address address() {
        return address;
    }

    public Outage outage() {
        return outage;
    }

    /** False until a call has needed or found a master here. Until then, the application may want a replica. */
    boolean expectsMaster() {
        return expectsMaster;
    }

    void expectMaster() {
        expectsMaster = true;
    }

    /** Logs a warning that starts with "Redis at host:port" and goes on with the text. */
    public void logProblem(String text) {
        WarningThrottle throttle = throttles.get(text);
        long now = scheduler.nanoTime();
        throttle.pass(now).ifPresent(held -> {
            troubledSince.compareAndSet(null, now);
            logger.warn("Redis at " + address + " " + text
                    + (held > 0 ? " (" + held + " more times since this was last logged)" : ""));
        });
    }

    /** Logs only if a problem was logged, so it is throttled with them. */
    public void logWorking() {
        Long loggedAt = troubledSince.getAndSet(null);
        if (loggedAt != null) {
            logger.info("Redis at " + address + " is back, after "
                    + TimeUnit.NANOSECONDS.toMillis(scheduler.nanoTime() - loggedAt) + " ms");
        }
    }
}
