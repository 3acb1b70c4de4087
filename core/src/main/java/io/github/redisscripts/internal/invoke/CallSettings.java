package io.github.redisscripts.internal.invoke;

import io.github.redisscripts.ScriptObservationConvention;
import io.github.redisscripts.internal.check.Target;
import io.github.redisscripts.internal.client.timing.Scheduler;
import io.github.redisscripts.internal.execution.Probe;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * What the application configures for all calls.
 *
 * @param libraryOwner the application's name in function mode; null in script mode
 * @param target null to derive it from each connection factory
 * @param timeout null to use each connection factory's own
 * @param maxPending how many calls may wait for each connection factory
 * @param transactionConnections how many connections to one master transactions may use
 * @param keyPrefix what goes before every key and every receipt
 * @param hasKeyPrefix whether the application has set that prefix, even if to nothing
 * @param allowEviction whether a request id is accepted on a server that may evict its receipt
 * @param acceptedSettings the settings of a client to allow although this version does not know them
 * @param probe null unless a test watches the scripts
 */
public record CallSettings(
        @Nullable String libraryOwner,
        @Nullable Target target,
        @Nullable Duration timeout,
        int maxPending,
        int transactionConnections,
        String keyPrefix,
        boolean hasKeyPrefix,
        String receiptPrefix,
        boolean allowEviction,
        List<String> acceptedSettings,
        Scheduler scheduler,
        @Nullable Probe probe,
        Telemetry telemetry) {

    /**
     * How calls are observed.
     *
     * @param registry asked at the first call, as the convention is, so that both may depend on beans that use scripts
     * @param slowThreshold zero for no warnings
     */
    public record Telemetry(
            Supplier<ObservationRegistry> registry,
            Supplier<Optional<ScriptObservationConvention>> convention,
            Duration slowThreshold) {}

    /** Returns the value of a property, or throws {@code IllegalArgumentException}. */
    public static int atLeastOne(String property, int value) {
        Assert.isTrue(value > 0, "redis-scripts." + property + " must be at least 1");
        return value;
    }

    /** Returns the value of a property, or throws {@code IllegalArgumentException}. */
    public static Duration notNegative(String property, Duration value) {
        Assert.isTrue(!value.isNegative(), "redis-scripts." + property + " must not be negative");
        return value;
    }

    /** Returns the value of a property, or throws {@code IllegalArgumentException}. */
    public static String withoutBraces(String property, String prefix) {
        Assert.isTrue(
                !prefix.contains("${"),
                "redis-scripts." + property + " has a ${...} placeholder that no property resolves. Set that property");
        Assert.isTrue(
                !prefix.contains("{") && !prefix.contains("}"),
                "redis-scripts." + property + " must have no braces, which would decide the Cluster slot of its keys");
        return prefix;
    }
}
