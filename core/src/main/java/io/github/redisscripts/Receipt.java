package io.github.redisscripts;

import org.jspecify.annotations.Nullable;

/**
 * The result of a {@link RequestId} method, together with the facts from its receipt. This type works in every return
 * shape.
 *
 * <pre>
 * Receipt&lt;Long&gt; paid = wallets.pay(payment, user, cents);
 * if (!paid.replayed()) { mail.sendConfirmation(user); }
 * </pre>
 *
 * @param value the result of the one run of the script
 * @param replayed true if another call ran the script. A call that only lost its own reply gets false
 * @param key the receipt's key in Redis. Once this key is deleted, the request can run again
 * @param <T> any type that the method could return by itself
 */
public record Receipt<T extends @Nullable Object>(T value, boolean replayed, String key) {}
