package io.github.redisscripts.internal.codec.arguments;

import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What tells one request from another.
 *
 * @param fingerprint a hash that is equal for requests whose parameters are equal
 * @param olderFingerprint the hash that format 1 or 2 had for this request; null if it had none
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never written to.
public record RequestIdentity(ReceiptName name, byte[] fingerprint, IntFunction<byte @Nullable []> olderFingerprint) {}
