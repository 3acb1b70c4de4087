package io.github.redisscripts.autoconfigure;

import io.github.redisscripts.factory.RedisScriptFactory.Preload;
import io.github.redisscripts.factory.RedisScriptFactory.Target;
import io.github.redisscripts.internal.invoke.CallSettings;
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
        @DefaultValue("classpath:scripts/") String location,
        @DefaultValue("script") Mode mode,
        @DefaultValue("best-effort") Preload preload,
        @Nullable Duration timeout,
        @DefaultValue("100000") int maxPending,
        @DefaultValue("8") int transactionConnections,
        @Nullable String keyPrefix,
        @DefaultValue("500ms") Duration slowThreshold,
        @DefaultValue("auto") Target target,
        @DefaultValue("false") boolean warningsAsErrors,
        @DefaultValue List<String> acceptSettings,
        @DefaultValue Receipts receipts) {

    public RedisScriptsProperties {
        check("max-pending", maxPending, CallSettings::atLeastOne);
        check("transaction-connections", transactionConnections, CallSettings::atLeastOne);
        check("timeout", timeout != null ? timeout : Duration.ZERO, CallSettings::notNegative);
        check("slow-threshold", slowThreshold, CallSettings::notNegative);
        check("key-prefix", keyPrefix != null ? keyPrefix : "", CallSettings::withoutBraces);
        check("receipts.prefix", receipts.prefix(), CallSettings::withoutBraces);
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
            @DefaultValue("redis-scripts:receipt:") String prefix,
            @DefaultValue("false") boolean allowEviction) {}

    /** How scripts run. */
    public enum Mode {

        /** Through SCRIPT LOAD and EVALSHA. */
        SCRIPT,

        /** Through FUNCTION LOAD and FCALL. */
        FUNCTION
    }
}
