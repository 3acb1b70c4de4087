package io.github.redisscripts.internal.codec.arguments;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.internal.codec.ConversionFailure;
import io.github.redisscripts.internal.codec.Conversions;
import io.github.redisscripts.internal.codec.JsonFormat;
import io.github.redisscripts.internal.codec.PointsInTime;
import io.github.redisscripts.internal.codec.SerializerFormat;
import io.github.redisscripts.internal.codec.TextForms;
import io.github.redisscripts.internal.codec.ValueAdapters;
import io.github.redisscripts.internal.contract.KeySpec.Placeholder;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/** Chooses the encoder of a type. What these write is stored in users' keys, so it must never change. */
final class Encoders {

    private final Conversions conversions;
    private final Consumer<String> problems;
    private final Supplier<@Nullable JsonFormat> jsonFormat;

    Encoders(Conversions conversions, Consumer<String> problems) {
        this.conversions = conversions;
        this.problems = problems;
        this.jsonFormat = SingletonSupplier.of(conversions::json);
    }

    static boolean isBuiltInText(ValueType type) {
        return TextForms.writer(type.boxed()) != null;
    }

    boolean hasTextForm(ValueType type) {
        return type.is(byte[].class) || isBuiltInText(type) || conversions.writer(type.type()) != null;
    }

    /** The type to encode: a Kotlin value class that has a converter is not unwrapped. */
    ValueType converted(ValueType type) {
        return ValueAdapters.converted(type, conversions::writer);
    }

    Encoder ofArgument(ValueType type, @Nullable ChronoUnit unit, String label) {
        if (type.json()) {
            return json(type, label);
        }
        String serializer = type.serializer();
        if (serializer != null) {
            return serializer(serializer, type);
        }
        return unit != null ? counted(unit) : text(type, label);
    }

    /** Null without Jackson. */
    @Nullable JsonFormat jsonFormat() {
        return jsonFormat.get();
    }

    Encoder json(ValueType type, String label) {
        JsonFormat json = jsonFormat();
        if (json == null) {
            return unusable("@Json on " + label
                    + " needs Jackson. Add spring-boot-starter-jackson, or on Spring Boot 3 spring-boot-starter-json.");
        }
        Function<Object, byte[]> writer = json.writer(type.type());
        return value -> value instanceof WrittenJson written ? written.bytes() : writer.apply(value);
    }

    Encoder ofKeyPart(Placeholder placeholder, ValueType type) {
        ChronoUnit unit = type.unit();
        if (unit != null) {
            return counted(unit);
        }
        // The definition of a Supplier bean need not say what it supplies.
        return type.is(Object.class) && placeholder.input().bean() != null
                ? Encoders::ofAnyBuiltInType
                : text(type, placeholder.label());
    }

    Encoder serializer(String bean, ValueType type) {
        SerializerFormat format = SerializerFormat.of(bean, type, conversions, problems);
        return format != null ? value -> serialize(format, value) : text(ValueType.of(String.class), "");
    }

    /** The encoder that writes a value as text, ignoring annotations such as {@code @Json}. */
    Encoder text(ValueType type, String label) {
        Encoder builtIn = builtIn(type.boxed());
        if (builtIn != null) {
            return builtIn;
        }
        Function<Object, @Nullable String> converter = conversions.writer(type.type());
        if (converter == null) {
            String remedy = type.is(Object.class) || type.is(Number.class)
                    ? "To keep the bytes of a template's serializer, add @Serialized with that bean's name. Otherwise declare what the script needs, as in String or long."
                    : "Declare a Converter<" + type + ", String> bean, or put @Json on an argument.";
            return unusable("Type " + type + " of " + label + " has no text form. " + remedy);
        }
        return value -> utf8(convert(converter, value));
    }

    private static @Nullable Encoder builtIn(Class<?> type) {
        if (type == byte[].class) {
            // Copied, because the call may be sent after the caller has reused the array.
            return value -> ((byte[]) value).clone();
        }
        Function<Object, String> writer = TextForms.writer(type);
        return writer == null ? null : value -> utf8(writer.apply(value));
    }

    private static byte[] ofAnyBuiltInType(Object value) {
        Encoder encoder = builtIn(value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass());
        if (encoder == null) {
            throw new ConversionFailure("is a " + value.getClass().getSimpleName()
                    + ", which has no text form. Declare the bean as a Supplier<String>");
        }
        return encoder.encode(value);
    }

    private Encoder unusable(String problem) {
        problems.accept(problem);
        return value -> {
            throw new IllegalStateException(problem);
        };
    }

    private static Encoder counted(ChronoUnit unit) {
        return value -> utf8(Long.toString(count(value, unit)));
    }

    private static long count(Object value, ChronoUnit unit) {
        Duration duration = value instanceof Duration length
                ? length
                : Duration.between(Instant.EPOCH, PointsInTime.toInstant(value).truncatedTo(unit));
        // A measured duration has nanoseconds. Rounded up, a lease or a delay never ends early.
        boolean whole = duration.truncatedTo(unit).equals(duration);
        if (!whole && unit.compareTo(ChronoUnit.MILLIS) > 0) {
            throw new ConversionFailure(
                    "is not a whole number of " + unit.name() + ". Round it, or declare a finer unit");
        }
        try {
            long unitNanos = unit.getDuration().toNanos();
            if (unitNanos >= 1_000_000_000) {
                return duration.toSeconds() / unit.getDuration().toSeconds();
            }
            long ofSeconds = Math.multiplyExact(duration.toSeconds(), 1_000_000_000 / unitNanos);
            long ofNanos = duration.toNanosPart() / unitNanos + (whole ? 0 : 1);
            return Math.addExact(ofSeconds, ofNanos);
        } catch (ArithmeticException ex) {
            throw new ConversionFailure("is too large to count in " + unit.name());
        }
    }

    private static String convert(Function<Object, @Nullable String> converter, Object value) {
        String text;
        try {
            text = converter.apply(value);
        } catch (RuntimeException ex) {
            throw new ConversionFailure("was refused by its converter", ex);
        }
        if (text == null) {
            throw new ConversionFailure("was converted to null");
        }
        return text;
    }

    private static byte[] serialize(SerializerFormat format, Object value) {
        byte[] bytes;
        try {
            bytes = format.serializer().serialize(value);
        } catch (RuntimeException ex) {
            throw new ConversionFailure(
                    "was refused by " + format.label() + " (" + ex.getClass().getSimpleName() + ")");
        }
        if (bytes == null) {
            throw new ConversionFailure("was turned into null by " + format.label());
        }
        // The serializer of byte arrays returns the caller's own, which may be reused before the call is sent.
        return value instanceof byte[] ? bytes.clone() : bytes;
    }

    // getBytes alone would write '?' for half a surrogate pair, and so give two strings one key.
    static byte[] utf8(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && !isPaired(text, i)) {
                throw new ConversionFailure("holds half of a surrogate pair, which UTF-8 cannot carry");
            }
        }
        return text.getBytes(UTF_8);
    }

    private static boolean isPaired(String text, int index) {
        int first = Character.isHighSurrogate(text.charAt(index)) ? index : index - 1;
        return first >= 0 && Character.isSupplementaryCodePoint(text.codePointAt(first));
    }
}
