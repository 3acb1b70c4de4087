package io.github.redisscripts.test;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.data.redis.connection.RedisClusterConnection;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.ReturnType;
import org.springframework.data.redis.util.ByteUtils;

/**
 * Ages keys through the application's connection factories. A key that a script has touched ages at once. Any other may
 * belong to someone else, so it is only noted, and ages when a call first declares it.
 */
final class TouchedKeys {

    /** When each key expires, by its server's clock; 0 if it does not. Redis 6.2 has no PEXPIRETIME. */
    private static final byte[] EXPIRIES = """
            local expiries, now = {}, redis.call('TIME')
            for i, key in ipairs(KEYS) do
              local at, left = redis.pcall('PEXPIRETIME', key), redis.call('PTTL', key)
              expiries[i] = left < 0 and 0 or tonumber(at) or now[1] * 1000 + math.floor(now[2] / 1000) + left
            end
            return expiries""".getBytes(US_ASCII);

    /** How far two readings of one expiry may differ on Redis 6.2. */
    private static final long JITTER_MILLIS = 5;

    private static final int KEYS_AT_ONCE = 100;

    private final Map<RedisConnectionFactory, Set<ByteBuffer>> touched = new ConcurrentHashMap<>();
    private final Map<RedisConnectionFactory, Map<ByteBuffer, Overdue>> overdue = new ConcurrentHashMap<>();

    void touch(RedisConnectionFactory factory, Collection<ByteBuffer> keys) {
        touched.computeIfAbsent(factory, first -> ConcurrentHashMap.newKeySet()).addAll(keys);
    }

    /** Reads all expiries before it sets any, so that a key which two factories reach ages once. */
    void age(Duration duration) {
        Map<RedisConnectionFactory, Map<ByteBuffer, Long>> expiries = new HashMap<>();
        for (RedisConnectionFactory factory : touched.keySet()) {
            try (RedisConnection redis = factory.getConnection()) {
                expiries.put(
                        factory, expiriesOf(requireNonNull(redis.keyCommands().keys(new byte[] {'*'})), redis));
            }
        }
        expiries.forEach((factory, keys) -> {
            Map<ByteBuffer, Overdue> before = overdue.getOrDefault(factory, Map.of());
            Map<ByteBuffer, Overdue> others = new ConcurrentHashMap<>();
            try (RedisConnection redis = factory.getConnection()) {
                keys.forEach((key, at) -> {
                    Overdue earlier = before.get(key);
                    Overdue owed = new Overdue(
                            at, duration.toMillis() + (earlier != null && earlier.isStill(at) ? earlier.millis : 0));
                    if (requireNonNull(touched.get(factory)).contains(key)) {
                        owed.apply(key, redis);
                    } else {
                        others.put(key, owed);
                    }
                });
            }
            overdue.put(factory, others);
        });
    }

    /** Ages the keys of a call that were passed over, unless their expiry has been set again since. */
    void catchUp(RedisConnectionFactory factory, List<byte[]> keys) {
        Map<ByteBuffer, Overdue> noted = overdue.get(factory);
        for (byte[] key : noted != null ? keys : List.<byte[]>of()) {
            Overdue owed = requireNonNull(noted).remove(ByteBuffer.wrap(key));
            if (owed != null) {
                try (RedisConnection redis = factory.getConnection()) {
                    expiriesOf(List.of(key), redis).forEach((same, at) -> {
                        if (owed.isStill(at)) {
                            owed.apply(same, redis);
                        }
                    });
                }
            }
        }
    }

    private static Map<ByteBuffer, Long> expiriesOf(Collection<byte[]> keys, RedisConnection redis) {
        List<byte[]> all = List.copyOf(keys);
        int step = redis instanceof RedisClusterConnection ? 1 : KEYS_AT_ONCE;
        Map<ByteBuffer, Long> expiries = new HashMap<>();
        for (int from = 0; from < all.size(); from += step) {
            byte[][] some = all.subList(from, Math.min(all.size(), from + step)).toArray(byte[][]::new);
            List<Long> times =
                    requireNonNull(redis.scriptingCommands().eval(EXPIRIES, ReturnType.MULTI, some.length, some));
            for (int i = 0; i < some.length; i++) {
                if (times.get(i) > 0) {
                    expiries.put(ByteBuffer.wrap(some[i]), times.get(i));
                }
            }
        }
        return expiries;
    }

    /** How much is to be taken off a key that expires at this time. */
    private record Overdue(long expiry, long millis) {

        boolean isStill(long current) {
            return Math.abs(current - expiry) <= JITTER_MILLIS;
        }

        void apply(ByteBuffer key, RedisConnection redis) {
            redis.keyCommands().pExpireAt(ByteUtils.getBytes(key), Math.max(1, expiry - millis));
        }
    }
}
