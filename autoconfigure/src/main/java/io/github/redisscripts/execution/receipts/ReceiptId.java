package io.github.redisscripts.execution.receipts;

/**
 * The receipt of one execution.
 *
 * @param head what the receipt starts with: the format's version and, for a caller's id, a hash of the arguments
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never written to.
public record ReceiptId(byte[] key, byte[] head) {}
