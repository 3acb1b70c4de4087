package io.github.redisscripts;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the caller's id for a request, such as an HTTP {@code Idempotency-Key}. The script runs once for each id, and
 * a repeat, from any instance of the application, gets the first outcome.
 *
 * <pre>
 * long credit(&#64;RequestId("credit") UUID payment, &#64;Key("wallet:{&lt;user&gt;}") String user, &#64;Arg long cents);
 * </pre>
 *
 * <p>An id has 1 to 256 bytes, and is unique within its {@link #scope} and its {@link #key}. The script does not see
 * the id, unless the parameter is also an {@link Arg} or part of a key. A repeat must have equal parameters, except for
 * the parameters listed in {@link #ignore}.
 *
 * @see Receipt
 * @see RequestIdReusedException
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface RequestId {

    /** Another name for {@link #scope}. */
    String value() default "";

    /**
     * The name under which ids are remembered. It is required, and must never change while receipts last. Methods may
     * share a scope if they run the same script, or have {@code unchecked = "shared-scope"}. May be a {@code ${...}}
     * property.
     */
    String scope() default "";

    /**
     * The name of the {@link Key} within which an id is unique. It is required if the method and its interface declare
     * more than one key. The key must be the same in every repeat, and the script need not read it.
     */
    String key() default "";

    /**
     * What may differ in a repeat: parameters, such as {@code "traceId"}, their components, such as
     * {@code "order.sentAt"}, and the beans of key templates, such as {@code "@today"}.
     */
    String[] ignore() default {};

    /** How long Redis remembers the outcome. A later repeat runs again. May be a {@code ${...}} property. */
    String keep() default "24h";
}
