package io.github.redisscripts.autoconfigure;

import io.github.redisscripts.factory.RedisScriptFactory.Preload;
import io.github.redisscripts.factory.RedisScriptFactory.Target;
import io.github.redisscripts.factory.RedisScriptFactoryBuilder;
import io.github.redisscripts.internal.invoke.Settings;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;

/**
 * The properties under {@code redis-scripts}.
 *
 * <pre>
 * redis-scripts.timeout=500ms
 * redis-scripts.target=cluster
 * </pre>
 *
 * @param enabled Whether to scan for script interfaces and provide them as beans.
 * @param location Folder that holds the scripts.
 * @param mode Whether scripts run through EVALSHA or, on Redis 7 and later, as functions.
 * @param preload Whether scripts are loaded at startup, and whether a node that cannot take them stops it.
 * @param timeout Time allowed for a call with all its retries. Defaults to the connection's command timeout.
 * @param maxPending Number of calls that may wait for one connection factory at a time. One more is refused.
 * @param transactionConnections Number of connections to each master that transactions may use at a time. Further
 *     transactions wait in line.
 * @param keyPrefix Text that goes before every key and every receipt. It must have no braces.
 * @param slowThreshold Duration above which a call logs a warning, at most once a minute for each method. Zero switches
 *     it off.
 * @param target Kind of server that scripts and keys are checked for.
 * @param warningsAsErrors Whether a warning of the startup checks stops startup.
 * @param acceptSettings Settings of the Redis client to allow although this version does not know them, as the startup
 *     error names them. Scripts' connections ignore them.
 */
@ConfigurationProperties(prefix = "redis-scripts", ignoreUnknownFields = false)
public record RedisScriptsProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue(Settings.DEFAULT_LOCATION) String location,
        @DefaultValue("script") Mode mode,
        @DefaultValue(Settings.DEFAULT_PRELOAD) Preload preload,
        @Nullable Duration timeout,
        @DefaultValue("" + Settings.DEFAULT_MAX_PENDING) int maxPending,

        @DefaultValue("" + Settings.DEFAULT_TRANSACTION_CONNECTIONS)
        int transactionConnections,

        @Nullable String keyPrefix,
        @DefaultValue(Settings.DEFAULT_SLOW_MILLIS + "ms") Duration slowThreshold,
        @DefaultValue(Settings.DEFAULT_TARGET) Target target,
        @DefaultValue("false") boolean warningsAsErrors,
        @DefaultValue List<String> acceptSettings,
        @DefaultValue Receipts receipts) {

    public RedisScriptsProperties {
        check("max-pending", maxPending, Settings::atLeastOne);
        check("transaction-connections", transactionConnections, Settings::atLeastOne);
        check("timeout", timeout != null ? timeout : Duration.ZERO, Settings::notNegative);
        check("slow-threshold", slowThreshold, Settings::notNegative);
        check("key-prefix", keyPrefix != null ? keyPrefix : "", Settings::withoutBraces);
        check("receipts.prefix", receipts.prefix(), Settings::withoutBraces);
    }

    /** @param application the name under which function mode registers its libraries */
    RedisScriptFactoryBuilder applyTo(RedisScriptFactoryBuilder builder, String application) {
        if (mode == Mode.FUNCTION) {
            builder.functionMode(application);
        }
        return builder.location(location)
                .target(target)
                .timeout(timeout)
                .maxPending(maxPending)
                .transactionConnections(transactionConnections)
                .keyPrefix(keyPrefix)
                .receiptPrefix(receipts.prefix())
                .allowEviction(receipts.allowEviction())
                .acceptSettings(acceptSettings)
                .slowThreshold(slowThreshold)
                .warningsAsErrors(warningsAsErrors);
    }

    private static <T> void check(String name, T value, BiConsumer<String, T> rule) {
        try {
            rule.accept(name, value);
        } catch (IllegalArgumentException ex) {
            throw new InvalidConfigurationPropertyValueException("redis-scripts." + name, value, ex.getMessage());
        }
    }

    /**
     * The receipts of methods that run exactly once.
     *
     * @param prefix Start of the keys of receipts, for ACL patterns. Changing it hides the receipts that exist.
     * @param allowEviction Whether to accept @RequestId on a server that may evict receipts, where a repeated request
     *     may then run twice.
     */
    public record Receipts(
            @DefaultValue(Settings.DEFAULT_RECEIPT_PREFIX) String prefix,
            @DefaultValue("false") boolean allowEviction) {}

    /** How scripts run. */
    public enum Mode {

        /** Through SCRIPT LOAD and EVALSHA. */
        SCRIPT,

        /** Through FUNCTION LOAD and FCALL. */
        FUNCTION
    }
}
