package io.github.redisscripts.invoke;

import io.github.redisscripts.ScriptObservationConvention;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How calls are observed.
 *
 * @param registry asked at the first call, so that it may depend on beans that use scripts
 * @param slowThreshold zero for no warnings
 */
public record Telemetry(
        Supplier<ObservationRegistry> registry,
        @Nullable ScriptObservationConvention convention,
        Duration slowThreshold) {}
