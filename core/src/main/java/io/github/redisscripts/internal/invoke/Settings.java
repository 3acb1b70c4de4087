package io.github.redisscripts.internal.invoke;

import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.internal.check.DeploymentKind;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * The settings of one factory, with their defaults and their rules. The builder and the properties describe each of
 * them.
 *
 * @param libraryOwner the application's name in function mode; null in script mode
 * @param target null to derive it from each connection factory
 * @param timeout null to use the timeout of each connection factory
 * @param keyPrefix null unless the application has set it, even if to the empty string
 */
public record Settings(
        String location,
        @Nullable String libraryOwner,
        @Nullable DeploymentKind target,
        @Nullable Duration timeout,
        int maxPending,
        int transactionConnections,
        @Nullable String keyPrefix,
        String receiptPrefix,
        boolean allowEviction,
        List<String> acceptedSettings,
        Duration slowThreshold,
        boolean warningsAsErrors) {

    // The defaults are constants, so that the annotations of the properties can use them.
    public static final String DEFAULT_LOCATION = "classpath:scripts/";
    public static final String DEFAULT_PRELOAD = "best-effort";
    public static final String DEFAULT_TARGET = "auto";
    public static final int DEFAULT_MAX_PENDING = 100_000;
    public static final int DEFAULT_TRANSACTION_CONNECTIONS = 8;
    public static final String DEFAULT_RECEIPT_PREFIX = "redis-scripts:receipt:";
    public static final int DEFAULT_SLOW_MILLIS = 500;

    /** The text that goes before every key and every receipt. */
    String keyPrefixOrEmpty() {
        return requireNonNullElse(keyPrefix, "");
    }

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
