package io.github.redisscripts.codec.arguments;

import java.util.List;

/**
 * What tells one request from another.
 *
 * @param key the key within which the id is unique
 * @param parameters equal for requests whose parameters are equal
 * @param sent the keys and arguments in the fingerprint of a receipt of format 1
 * @param sentKeys how many of those are keys
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never written to.
public record RequestIdentity(byte[] id, byte[] key, byte[] parameters, List<byte[]> sent, int sentKeys) {}
