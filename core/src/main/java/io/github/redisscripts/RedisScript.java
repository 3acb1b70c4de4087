package io.github.redisscripts;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an interface whose abstract methods each run a Lua script. The interface becomes a bean.
 *
 * <pre>
 * &#64;RedisScript("stock")
 * interface Stock {
 *     long deduct(&#64;Key("stock:&lt;sku&gt;") String sku, &#64;Arg int quantity); // scripts/stock/deduct.lua
 * }
 * </pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface RedisScript {

    /**
     * The folder of the scripts, under {@code redis-scripts.location}. By default, that location itself. A library
     * names a {@code classpath:} folder, which the property does not affect.
     */
    String value() default "";

    /** The bean name of the connection factory. By default, the only factory or the primary factory. */
    String connectionFactory() default "";

    /** The ids of the checks to switch off for every method. */
    String[] unchecked() default {};
}
