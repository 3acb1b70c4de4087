package io.github.redisscripts;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The argument, result or record component is JSON, written and read by the application's Jackson mapper.
 *
 * <pre>
 * &#64;Json
 * Cart add(&#64;Key String cart, &#64;Arg &#64;Json Item item);
 * </pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.PARAMETER, ElementType.RECORD_COMPONENT})
public @interface Json {}
