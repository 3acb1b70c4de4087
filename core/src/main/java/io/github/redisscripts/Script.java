package io.github.redisscripts;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Options of one script method.
 *
 * <pre>
 * &#64;Script(value = "level.lua", readOnly = true, timeout = "200ms")
 * long remaining(&#64;Key String stock);
 * </pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Script {

    /**
     * The file: relative to the interface's folder, or a {@code classpath:} or {@code file:} location. By default,
     * method {@code tryLock} finds {@code tryLock.lua}, {@code try_lock.lua} or {@code try-lock.lua}.
     */
    String value() default "";

    /** The Lua itself, in place of a file. Its includes are relative to the interface's folder. */
    String source() default "";

    /** Where the reply holds its status code. */
    Reply reply() default Reply.AUTO;

    /** The script writes nothing. It may run on a replica, and the call is sent again if its reply is lost. */
    boolean readOnly() default false;

    /** Running the script twice does no harm, so the call is sent again if its reply is lost. */
    boolean idempotent() default false;

    /**
     * The script runs once for each call, even when its reply is lost: Redis keeps a receipt, and the call is sent
     * again. To recognise a request that the caller repeats, use {@link RequestId}. The method needs a key.
     */
    boolean exactlyOnce() default false;

    /**
     * How many replicas must have the script's writes before the call succeeds. If too few confirm in time, the call
     * throws {@link OutcomeUnknownException}.
     */
    int replicas() default 0;

    /** The time allowed for a call with all its retries, such as {@code "200ms"}. May be a {@code ${...}} property. */
    String timeout() default "";

    /**
     * The ids of the checks to switch off. With {@code "exact-numbers"}, the script writes numbers as plain Lua does,
     * and nothing is refused for being rounded.
     */
    String[] unchecked() default {};
}
