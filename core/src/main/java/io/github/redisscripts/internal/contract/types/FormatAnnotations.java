package io.github.redisscripts.internal.contract.types;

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
record FormatAnnotations(
        boolean json,
        @Nullable String serializer,
        boolean fields,
        @Nullable ChronoUnit unit) {

    static final FormatAnnotations NONE = new FormatAnnotations(false, null, false, null);

    static FormatAnnotations of(Annotation[] annotations) {
        return annotations.length == 0 ? NONE : of(MergedAnnotations.from(annotations));
    }

    static FormatAnnotations of(List<Annotation> annotations) {
        return of(annotations.toArray(Annotation[]::new));
    }

    static FormatAnnotations of(MergedAnnotations annotations) {
        return new FormatAnnotations(
                annotations.isPresent(Json.class),
                annotations
                        .get(Serialized.class)
                        .getValue("value", String.class)
                        .orElse(null),
                annotations.isPresent(Fields.class),
                annotations.get(Unit.class).getValue("value", ChronoUnit.class).orElse(null));
    }

    /** Combines two sets of annotations. If both have a serializer or a unit, this set wins. */
    FormatAnnotations and(FormatAnnotations other) {
        String combinedSerializer = serializer != null ? serializer : other.serializer;
        ChronoUnit combinedUnit = unit != null ? unit : other.unit;
        return new FormatAnnotations(json || other.json, combinedSerializer, fields || other.fields, combinedUnit);
    }

    boolean isDocument() {
        return json || serializer != null;
    }

    /** Only {@code @Json} and {@code @Serialized}. */
    FormatAnnotations ofDocument() {
        return new FormatAnnotations(json, serializer, false, null);
    }
}
