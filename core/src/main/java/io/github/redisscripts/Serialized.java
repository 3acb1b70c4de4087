package io.github.redisscripts;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The value is written and read by a {@code RedisSerializer} bean, for data that is shared with a
 * {@code RedisTemplate}. The annotation is allowed wherever {@link Json} is allowed, and also on a key.
 *
 * <pre>
 * &#64;Serialized("sessionSerializer")
 * Optional&lt;Session&gt; touch(&#64;Key String session);
 * </pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD, ElementType.PARAMETER, ElementType.RECORD_COMPONENT, ElementType.TYPE_USE
})
public @interface Serialized {

    /** The name of the {@code RedisSerializer} bean. */
    String value();
}
