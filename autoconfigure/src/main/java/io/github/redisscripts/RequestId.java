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
 * long credit(&#64;RequestId UUID payment, &#64;Key("wallet:{&lt;user&gt;}") String user, &#64;Arg long cents);
 * </pre>
 *
 * <p>An id has 1 to 256 bytes, and is unique within its scope and the call's first key. The script does not see it,
 * unless the parameter is also an {@link Arg} or part of a key.
 *
 * <p>If the method has no key of its own and could use several of its interface's, repeat the one that comes first as a
 * {@link Key} on the method. Startup asks for this, so that a key added to the interface cannot change where ids are
 * remembered.
 *
 * @see RequestIdReusedException
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface RequestId {

    /** How long Redis remembers the outcome. A later repeat runs again. May be a {@code ${...}} property. */
    String keep() default "24h";

    /**
     * The name under which ids are remembered. By default, the interface's simple name and the method's name, such as
     * {@code Wallets.credit}: set it to the old value when you rename either. May be a {@code ${...}} property.
     */
    String scope() default "";
}
