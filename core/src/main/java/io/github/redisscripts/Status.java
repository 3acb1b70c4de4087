package io.github.redisscripts;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The status codes that an enum constant, or a record of a sealed interface, stands for.
 *
 * <pre>
 * sealed interface Purchase {
 *     &#64;Status(0)   record Bought(long remaining) implements Purchase {}
 *     &#64;Status(200) record SoldOut() implements Purchase {}
 * }
 * </pre>
 *
 * <p>A script returns a status by name, as in <code>RESULT.Bought{remaining = 7}</code>, or as <code>{0, 7}</code>.
 * Without this annotation, the code of a sealed type's record is its name.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.FIELD})
public @interface Status {

    /** Numeric codes. They match integer replies only. */
    int[] value() default {};

    /** String codes, such as {@code "OK"}. */
    String[] text() default {};
}
