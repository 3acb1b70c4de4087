package io.github.redisscripts.internal.codec;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.Date;

/** Converts between an {@code Instant} and the other types that a unit counts from the epoch. */
@SuppressWarnings("JavaUtilDate") // Applications still have these.
public final class PointsInTime {

    private PointsInTime() {}

    public static Instant toInstant(Object time) {
        if (time instanceof Date date) {
            // A Timestamp has nanoseconds, and the other dates of JDBC refuse toInstant.
            return date.getClass().getSimpleName().equals("Timestamp")
                    ? date.toInstant()
                    : Instant.ofEpochMilli(date.getTime());
        }
        return Instant.from((TemporalAccessor) time);
    }

    /** A count has no zone, so the result is in UTC. */
    public static Object fromInstant(Instant instant, Class<?> type) {
        if (type == Date.class) {
            return new Date(instant.toEpochMilli());
        }
        if (type == ZonedDateTime.class) {
            return instant.atZone(ZoneOffset.UTC);
        }
        return type == OffsetDateTime.class ? instant.atOffset(ZoneOffset.UTC) : instant;
    }
}
