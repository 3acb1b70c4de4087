package io.github.redisscripts;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The record travels as field and value pairs, as {@code HGETALL} returns them and {@code HSET} takes them. A field has
 * the name of its component. Fields of a reply that the record does not have are ignored.
 *
 * <pre>
 * &#64;Fields
 * record Profile(String name, int visits, Optional&lt;String&gt; email) {}
 * </pre>
 *
 * <p>For a record that you cannot change, put this annotation on the method, the parameter or the type argument.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD, ElementType.PARAMETER, ElementType.RECORD_COMPONENT, ElementType.TYPE_USE
})
public @interface Fields {}
