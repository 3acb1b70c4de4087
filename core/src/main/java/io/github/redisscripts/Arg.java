package io.github.redisscripts;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.time.temporal.ChronoUnit;

/**
 * Adds a parameter to {@code ARGV}, left to right.
 *
 * <pre>
 * boolean acquire(&#64;Key String lock, &#64;Arg String owner, &#64;Arg(unit = ChronoUnit.MILLIS) Duration lease);
 * </pre>
 *
 * <p>A record gives one entry for each component, as in {@code ARGV.line.sku}. A collection gives one entry for each
 * element, and its name is a Lua array, as in {@code ARGV.lines[i]}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface Arg {

    /** The argument's name in Lua, as in {@code ARGV.owner}. By default, the parameter's name. */
    String value() default "";

    /**
     * The unit in which a {@code Duration}, or a point in time such as an {@code Instant}, is counted. The default
     * means "no unit".
     */
    ChronoUnit unit() default ChronoUnit.FOREVER;
}
