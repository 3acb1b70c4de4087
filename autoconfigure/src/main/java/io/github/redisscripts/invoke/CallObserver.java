package io.github.redisscripts.invoke;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScriptException;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.ScriptObservationContext;
import io.github.redisscripts.ScriptObservationConvention;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.UnknownStatusException;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Observes one method's calls, and warns of slow ones. Nothing that it reports holds a user's value. */
final class CallObserver {

    private static final Log logger = LogFactory.getLog(CallObserver.class);
    private static final ScriptObservationConvention DEFAULT_CONVENTION = new ScriptObservationConvention() {};
    private static final long WARNING_GAP = TimeUnit.MINUTES.toNanos(1);

    private final Definition definition;
    private final Telemetry telemetry;
    private final long slowNanos;
    private final AtomicLong nextWarning = new AtomicLong(System.nanoTime());
    private final AtomicLong unreported = new AtomicLong();

    CallObserver(Definition definition, Telemetry telemetry) {
        this.definition = definition;
        this.telemetry = telemetry;
        this.slowNanos = telemetry.slowThreshold().isZero()
                ? Long.MAX_VALUE
                : telemetry.slowThreshold().toNanos();
    }

    /** Null when calls are not observed. */
    @Nullable Observation start(@Nullable Observation parent) {
        ObservationRegistry registry = telemetry.registry().get();
        if (registry.isNoop()) {
            return null;
        }
        Observation observation = Observation.createNotStarted(
                telemetry.convention(),
                DEFAULT_CONVENTION,
                () -> new ScriptObservationContext(definition.contract().name()),
                registry);
        if (observation.isNoop()) {
            return null;
        }
        return (parent != null ? observation.parentObservation(parent) : observation).start();
    }

    void stop(@Nullable Observation observation, @Nullable Object reply, @Nullable RuntimeException failure) {
        if (observation == null) {
            return;
        }
        try {
            String status = definition.decoder().statusLabel(reply);
            ((ScriptObservationContext) observation.getContext())
                    .end(status != null ? status : "none", outcomeOf(failure));
            if (failure instanceof RedisScriptException fault) {
                observation.error(withoutData(fault));
            }
            observation.stop();
        } catch (RuntimeException ex) {
            // The script may have run: its result must reach the caller.
            logger.warn("Could not record a call of " + definition.subject(), ex);
        }
    }

    void noteDuration(long started) {
        long now = System.nanoTime();
        if (now - started <= slowNanos) {
            return;
        }
        long next = nextWarning.get();
        if (now - next < 0 || !nextWarning.compareAndSet(next, now + WARNING_GAP)) {
            unreported.incrementAndGet();
            return;
        }
        long others = unreported.getAndSet(0);
        logger.warn("Slow call: " + definition.subject() + " took " + TimeUnit.NANOSECONDS.toMillis(now - started)
                + " ms, over redis-scripts.slow-threshold of "
                + telemetry.slowThreshold().toMillis() + " ms"
                + (others > 0 ? ", as did " + others + " more since the last warning" : ""));
    }

    private static String outcomeOf(@Nullable RuntimeException failure) {
        if (!(failure instanceof RedisScriptException)) {
            return failure == null ? "success" : "rejected";
        }
        if (failure instanceof OutcomeUnknownException) {
            return "unknown";
        }
        if (failure instanceof ScriptNotRunException) {
            return "not-run";
        }
        if (failure instanceof InvalidScriptArgumentException) {
            return "invalid-argument";
        }
        return failure instanceof ScriptFailedException ? "failed" : "unexpected-reply";
    }

    // A span records an exception's message and causes, where a script's error text or a converter's can quote data.
    private RedisScriptException withoutData(RedisScriptException fault) {
        String message = String.valueOf(fault.getMessage());
        if (fault instanceof ScriptFailedException) {
            return new ScriptFailedException(definition.subject() + " failed", "");
        }
        if (fault instanceof InvalidScriptArgumentException) {
            return new InvalidScriptArgumentException(message, null);
        }
        if (fault instanceof UnknownStatusException) {
            return new UnknownStatusException(
                    definition.subject() + " returned an undeclared status", "undeclared", List.of());
        }
        return fault instanceof UnexpectedReplyException ? new UnexpectedReplyException(message, null) : fault;
    }
}
