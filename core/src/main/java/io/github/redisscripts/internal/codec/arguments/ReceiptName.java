package io.github.redisscripts.internal.codec.arguments;

/**
 * What names a receipt within its scope.
 *
 * @param key the key within which the id is unique
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never written to.
public record ReceiptName(byte[] id, byte[] key) {}
