package io.github.redisscripts;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.time.temporal.ChronoUnit;

/**
 * A {@code Duration} is a count of this unit, and an {@code Instant}, a {@code Date}, a {@code ZonedDateTime} or an
 * {@code OffsetDateTime} is such a count since the epoch. The unit also applies to such values inside an
 * {@code Optional}, a collection or a map.
 *
 * <pre>
 * &#64;Unit(ChronoUnit.MILLIS)
 * Duration timeLeft(&#64;Key String lock);
 *
 * record Lease(String owner, &#64;Unit(ChronoUnit.SECONDS) Instant until) {}
 * </pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.PARAMETER, ElementType.RECORD_COMPONENT, ElementType.TYPE_USE})
public @interface Unit {

    /** The unit, from {@code NANOS} to {@code DAYS}. */
    ChronoUnit value();
}
