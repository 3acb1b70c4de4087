package io.github.redisscripts.internal.codec.replies;

import io.github.redisscripts.internal.contract.types.ValueType;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Decodes a single number or string into a Java type.
 *
 * @param builtIn false where the conversion runs the application's code
 * @param structure gives the list, map or record that a document holds, for the signature; else null
 */
record ScalarDecoder(
        ValueType type,
        Function<Object, @Nullable Object> conversion,
        boolean builtIn,
        Supplier<@Nullable Decoder> structure)
        implements Decoder {

    boolean takesFractions() {
        return !builtIn || type.is(Void.class) || Scalars.takesFractions(type);
    }

    /** Whether a document may hold its components without their names. */
    boolean mayBePositional() {
        return type.serializer() != null
                || Stream.of(type.raw().getAnnotations())
                        .anyMatch(annotation ->
                                annotation.annotationType().getSimpleName().equals("JsonFormat"));
    }

    @Override
    public @Nullable Object decode(Object reply, Reading reading) {
        if (!Replies.isScalar(reply) && !type.is(Void.class)) {
            throw Replies.unexpected(type.is(Boolean.class) ? Scalars.A_BOOLEAN : type, reply, remedyForTable());
        }
        return reading.isTrial() && (!builtIn || reply == Sample.UNKNOWN_TEXT)
                ? Reading.UNBUILT
                : conversion.apply(reply);
    }

    private String remedyForTable() {
        if (type.isDocument() && Iterable.class.isAssignableFrom(type.raw())) {
            return "The whole list travels as one string. For a string in each element, declare List<"
                    + (type.json() ? "@Json " : "@Serialized(...) ") + type.element() + ">";
        }
        return type.json() ? "JSON travels as a string: return cjson.encode(...)" : "Declare a record, a List or a Map";
    }

    @Override
    public String label() {
        Decoder inside = structure.get();
        ChronoUnit unit = type.unit();
        String name = inside != null ? inside.label() : typeName();
        return formatPrefix() + name + (unit != null ? " " + unit.name() : "");
    }

    private String typeName() {
        return type.raw().isEnum() && (builtIn || type.json())
                ? "enum"
                : ClassUtils.resolvePrimitiveIfNecessary(type.raw()).getSimpleName();
    }

    private String formatPrefix() {
        if (type.json()) {
            return "json ";
        }
        return type.isDocument() ? "serialized " : "";
    }

    @Override
    public List<Part> parts() {
        Decoder inside = structure.get();
        return inside != null ? inside.parts() : List.of();
    }
}
