package io.github.redisscripts.internal.client.settings;

import java.time.Duration;
import java.util.Collection;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.util.ClassUtils;

/** Reads the settings of one connection factory. */
public interface FactoryReader {

    /**
     * The reader for a factory's client.
     *
     * @param acceptedSettings settings to allow although this version does not know them
     * @param sslBundle gives the context that a Jedis factory's socket factory is known to come from, or null
     * @throws UnreadableFactoryException when the factory has a setting that scripts cannot follow
     */
    static FactoryReader of(
            RedisConnectionFactory factory,
            Collection<String> acceptedSettings,
            Supplier<@Nullable SSLContext> sslBundle) {
        try {
            return forClientOf(factory, AllowList.CLIENTS.accepting(acceptedSettings), sslBundle);
        } catch (RuntimeException ex) {
            if (MockReader.isMock(Internals.targetOf(factory))) {
                return new MockReader();
            }
            throw ex;
        } catch (LinkageError ex) {
            // Each reader tries its client's methods as it is made, so that this happens at startup.
            throw new UnreadableFactoryException("scripts do not support this version of its client (" + ex + ")");
        }
    }

    private static FactoryReader forClientOf(
            RedisConnectionFactory factory, AllowList allowList, Supplier<@Nullable SSLContext> sslBundle) {
        // By name, because Jedis and Redisson may be absent.
        for (Class<?> type = Internals.targetOf(factory).getClass(); type != null; type = type.getSuperclass()) {
            FactoryReader reader = switch (type.getName()) {
                case "org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory" ->
                    new LettuceReader(factory, allowList);
                case "org.springframework.data.redis.connection.jedis.JedisConnectionFactory" ->
                    new JedisReader(factory, allowList, sslBundle);
                case "org.redisson.spring.data.connection.RedissonConnectionFactory" ->
                    new RedissonReader(factory, allowList);
                default -> null;
            };
            if (reader != null) {
                return reader;
            }
        }
        throw new UnreadableFactoryException(
                ClassUtils.getUserClass(factory).getName() + " is not Lettuce's, Jedis's or Redisson's factory");
    }

    boolean isCluster();

    /** Whether the client changes the application's keys before it sends them. */
    default boolean mapsKeys() {
        return false;
    }

    /** The timeout of the factory's commands; zero means none. */
    Duration timeout();

    /**
     * The settings as they are now. It does not contact Redis.
     *
     * @throws IllegalStateException when the factory is not running
     */
    ServerSettings read();
}
