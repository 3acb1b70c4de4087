package io.github.redisscripts;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Raises an exception for a status code. The codes of a method take precedence over the codes of its interface.
 *
 * <pre>
 * &#64;OnStatus(code = -1, raise = OutOfStockException.class)
 * long deduct(&#64;Key String stock, &#64;Arg int quantity);
 * </pre>
 *
 * <p>A script raises the exception with <code>return RESULT.OutOfStockException{}</code>, or by returning the code.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
@Repeatable(OnStatus.List.class)
public @interface OnStatus {

    /** Numeric codes. They match integer replies only. */
    int[] code() default {};

    /** The first code of a range. With {@link #to()} alone, the range has no lower end. */
    int from() default Integer.MIN_VALUE;

    /** The last code of a range. With {@link #from()} alone, the range has no upper end. */
    int to() default Integer.MAX_VALUE;

    /** String codes. They also match {@code redis.error_reply}. */
    String[] text() default {};

    /**
     * The exception to throw. The library uses the constructor that fits the reply's payload. If there is none, the
     * library uses a constructor that takes a message, or else the constructor without parameters.
     */
    Class<? extends RuntimeException> raise();

    /** Holds repeated {@code @OnStatus}es; the compiler writes it. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.METHOD, ElementType.TYPE})
    @interface List {

        /** The mappings. */
        OnStatus[] value();
    }
}
