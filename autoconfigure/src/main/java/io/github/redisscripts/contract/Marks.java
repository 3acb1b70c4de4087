package io.github.redisscripts.contract;

import io.github.redisscripts.Fields;
import io.github.redisscripts.Json;
import io.github.redisscripts.Serialized;
import io.github.redisscripts.Unit;
import java.lang.annotation.Annotation;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.MergedAnnotations;

/** What {@code @Json}, {@code @Serialized}, {@code @Fields} and {@code @Unit} say about a value in one place. */
record Marks(
        boolean json,
        @Nullable String serializer,
        boolean fields,
        @Nullable ChronoUnit unit) {

    static final Marks NONE = new Marks(false, null, false, null);

    static Marks of(Annotation[] annotations) {
        return annotations.length == 0 ? NONE : of(MergedAnnotations.from(annotations));
    }

    static Marks of(List<Annotation> annotations) {
        return of(annotations.toArray(Annotation[]::new));
    }

    static Marks of(MergedAnnotations annotations) {
        return new Marks(
                annotations.isPresent(Json.class),
                annotations
                        .get(Serialized.class)
                        .getValue("value", String.class)
                        .orElse(null),
                annotations.isPresent(Fields.class),
                annotations.get(Unit.class).getValue("value", ChronoUnit.class).orElse(null));
    }

    /** Combines both. If both have a serializer or a unit, this one's wins. */
    Marks and(Marks other) {
        return new Marks(
                json || other.json,
                serializer != null ? serializer : other.serializer,
                fields || other.fields,
                unit != null ? unit : other.unit);
    }

    boolean isDocument() {
        return json || serializer != null;
    }

    /** Only {@code @Json} and {@code @Serialized}. */
    Marks ofDocument() {
        return new Marks(json, serializer, false, null);
    }
}
