package io.github.redisscripts.internal.invoke;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScriptException;
import io.github.redisscripts.RequestIdReusedException;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.ScriptObservationContext;
import io.github.redisscripts.ScriptObservationConvention;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.UnknownStatusException;
import io.github.redisscripts.internal.client.timing.WarningThrottle;
import io.github.redisscripts.internal.contract.StatusSpec;
import io.github.redisscripts.internal.definition.Definition;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/**
 * Observes one method's calls, and warns of slow calls. It never reports a user's value. An exception from an
 * observation handler is logged and not thrown, because the script may already have run.
 */
final class CallObserver {

    private static final Log logger = LogFactory.getLog("io.github.redisscripts.invoke");
    private static final Duration WARNING_PERIOD = Duration.ofMinutes(1);
    private static final ScriptObservationConvention DEFAULT_CONVENTION = new ScriptObservationConvention() {};

    private final Definition definition;
    private final Supplier<ObservationRegistry> registries;
    private final Supplier<Optional<ScriptObservationConvention>> conventions;
    private final long slowNanos;
    private final WarningThrottle slowWarnings = new WarningThrottle(WARNING_PERIOD, System.nanoTime());
    private final WarningThrottle faultWarnings = new WarningThrottle(WARNING_PERIOD, System.nanoTime());

    CallObserver(Definition definition, ApplicationObjects objects, Duration slowThreshold) {
        long threshold = TimeUnit.NANOSECONDS.convert(slowThreshold);
        this.definition = definition;
        this.registries = SingletonSupplier.of(objects::observationRegistry);
        this.conventions = SingletonSupplier.of(() -> Optional.ofNullable(objects.observationConvention()));
        this.slowNanos = threshold > 0 ? threshold : Long.MAX_VALUE;
    }

    /** Null when the call is not observed. */
    @Nullable Observation start(@Nullable Observation parent) {
        try {
            ObservationRegistry registry = registries.get();
            if (registry.isNoop()) {
                return null;
            }
            ScriptObservationConvention custom = conventions.get().orElse(null);
            String name = definition.contract().name();
            Observation observation = Observation.createNotStarted(
                    custom, DEFAULT_CONVENTION, () -> new ScriptObservationContext(name), registry);
            if (observation.isNoop()) {
                return null;
            }
            return (parent != null ? observation.parentObservation(parent) : observation).start();
        } catch (RuntimeException | LinkageError ex) {
            warnOf(ex);
            return null;
        }
    }

    void stop(@Nullable Observation observation, @Nullable Object reply, @Nullable RuntimeException failure) {
        if (logger.isDebugEnabled()) {
            logger.debug(definition.contract().name() + ": " + outcomeOf(failure));
        }
        if (observation == null) {
            return;
        }
        try {
            try {
                String status = Objects.requireNonNullElse(definition.decoder().statusLabel(reply), "none");
                StatusSpec result = definition.decoder().statusIn(reply);
                var context = (ScriptObservationContext) observation.getContext();
                context.end(status, result != null ? result.label() : "none", outcomeOf(failure));
                if (failure instanceof RedisScriptException fault) {
                    observation.error(withoutData(fault));
                }
            } finally {
                observation.stop();
            }
        } catch (RuntimeException | LinkageError ex) {
            warnOf(ex);
        }
    }

    void noteDuration(long started) {
        long now = System.nanoTime();
        if (now - started > slowNanos) {
            slowWarnings
                    .pass(now)
                    .ifPresent(others -> logger.warn("Slow call: " + definition.subject() + " took "
                            + TimeUnit.NANOSECONDS.toMillis(now - started)
                            + " ms, over redis-scripts.slow-threshold of "
                            + TimeUnit.NANOSECONDS.toMillis(slowNanos) + " ms"
                            + (others > 0 ? ", as did " + others + " more since the last warning" : "")));
        }
    }

    private void warnOf(Throwable fault) {
        if (faultWarnings.pass(System.nanoTime()).isPresent()) {
            logger.warn(
                    "Could not observe a call of " + definition.subject() + ". The call itself is not affected.",
                    fault);
        }
    }

    private static String outcomeOf(@Nullable RuntimeException failure) {
        if (!(failure instanceof RedisScriptException)) {
            return failure == null ? "success" : "rejected";
        }
        if (failure instanceof OutcomeUnknownException) {
            return "unknown";
        }
        if (failure instanceof ScriptNotRunException || failure instanceof RequestIdReusedException) {
            return "not-run";
        }
        if (failure instanceof InvalidScriptArgumentException) {
            return "invalid-argument";
        }
        return failure instanceof ScriptFailedException ? "failed" : "unexpected-reply";
    }

    // A span records an exception's message and causes, where a reply, a script's error or a converter can quote data.
    private RedisScriptException withoutData(RedisScriptException fault) {
        String subject = definition.subject();
        if (fault instanceof ScriptFailedException) {
            return new ScriptFailedException(subject + " failed", "");
        }
        if (fault instanceof InvalidScriptArgumentException) {
            return new InvalidScriptArgumentException(String.valueOf(fault.getMessage()), null);
        }
        if (fault instanceof UnknownStatusException) {
            return new UnknownStatusException(subject + " returned an undeclared status", "undeclared", List.of());
        }
        if (fault instanceof UnexpectedReplyException) {
            return new UnexpectedReplyException(subject + " ran, but its reply does not fit", null);
        }
        return fault;
    }
}
