package io.github.redisscripts;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a method return one of its interface's {@link Key}s, exactly as scripts get it, for use with a template. The
 * method runs no script and does not contact Redis.
 *
 * <pre>
 * &#64;RedisScript
 * &#64;Key(name = "stock", value = "sale:{&lt;sku&gt;}:stock")
 * interface Sales {
 *     &#64;KeyOf("stock")
 *     String stockKey(String sku);
 * }
 * </pre>
 *
 * <p>The parameters are those of the key's template. The result is a {@code String} or a {@code byte[]}, or a {@code
 * List} of either if the template gives one key for each element of a collection.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface KeyOf {

    /** The {@linkplain Key#name() name} of a key on the interface, or on an interface that it extends. */
    String value();
}
