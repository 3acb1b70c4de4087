package io.github.redisscripts.codec.replies;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.codec.ConversionFailure;
import io.github.redisscripts.codec.Conversions;
import io.github.redisscripts.codec.JsonFormat;
import io.github.redisscripts.codec.SerializerFormat;
import io.github.redisscripts.codec.ValueAdapters;
import io.github.redisscripts.codec.replies.CollectionDecoder.Pairs;
import io.github.redisscripts.contract.types.Creator;
import io.github.redisscripts.contract.types.RecordType;
import io.github.redisscripts.contract.types.ValueType;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Chooses the decoder of a type. */
final class Decoders {

    /** For {@code Void}. */
    static final TypedDecoder IGNORING = new SingleValueDecoder(ValueType.of(Object.class), reply -> null, false);

    private final Conversions conversions;
    private final ScalarDecoders scalars;
    private final Consumer<String> problems;

    /** The types whose decoders are being built, so that one can contain itself. */
    private final Map<String, AtomicReference<TypedDecoder>> underway;

    Decoders(Conversions conversions, ScalarDecoders scalars, Consumer<String> problems) {
        this(conversions, scalars, problems, new HashMap<>());
    }

    private Decoders(
            Conversions conversions,
            ScalarDecoders scalars,
            Consumer<String> problems,
            Map<String, AtomicReference<TypedDecoder>> underway) {
        this.conversions = conversions;
        this.scalars = scalars;
        this.problems = problems;
        this.underway = underway;
    }

    TypedDecoder of(ValueType declared) {
        ValueType type = ValueAdapters.converted(declared, conversions::reader);
        return adapted(type, withNil(type));
    }

    /** The decoder of the type inside an {@code Optional}, which gives null for a missing value. */
    TypedDecoder orNull(ValueType declared) {
        ValueType type = ValueAdapters.converted(declared, conversions::reader);
        return new NullableDecoder(type, adapted(type, present(type)));
    }

    /** The decoder of a record with {@code @Status}. */
    PayloadDecoder ofPayload(ValueType type) {
        return record(type, requireNonNull(type.record()));
    }

    ConstructorDecoder components(Creator creator) {
        List<TypedDecoder> decoders = new ArrayList<>();
        for (Creator.Parameter parameter : creator.parameters()) {
            parameter
                    .type()
                    .problems(creator.type().getSimpleName() + "." + parameter.name())
                    .forEach(problems);
            decoders.add(of(parameter.type()));
        }
        return new ConstructorDecoder(creator, decoders);
    }

    private static TypedDecoder adapted(ValueType type, TypedDecoder decoder) {
        return type.adapter() == null
                ? decoder
                : MappedDecoder.of(decoder, value -> ValueAdapters.fromJava(type, value));
    }

    private TypedDecoder withNil(ValueType type) {
        if (type.is(Optional.class)) {
            return MappedDecoder.of(orNull(type.argument(0)), Optional::ofNullable);
        }
        if (type.is(Void.class)) {
            return IGNORING;
        }
        return type.nullable() ? new NullableDecoder(type, present(type)) : new RequiredDecoder(type, present(type));
    }

    /** The decoder of a reply that is not nil. */
    private TypedDecoder present(ValueType type) {
        String identity = type.identity();
        AtomicReference<TypedDecoder> outer = underway.get(identity);
        if (outer != null) {
            return new MappedDecoder(() -> requireNonNull(outer.get()), value -> value);
        }
        AtomicReference<TypedDecoder> self = new AtomicReference<>();
        underway.put(identity, self);
        TypedDecoder decoder = choose(type);
        underway.remove(identity);
        self.set(decoder);
        return decoder;
    }

    private TypedDecoder choose(ValueType type) {
        if (type.isDocument()) {
            return document(type);
        }
        ChronoUnit unit = type.unit();
        Decoder builtIn = unit != null ? count(type, unit) : scalars.builtIn(type);
        if (builtIn != null) {
            return new SingleValueDecoder(
                    type, type.isTime() && unit == null ? namingUnit(type, builtIn) : builtIn, true);
        }
        if (type.isList()) {
            return new CollectionDecoder(type, of(type.element()), pairsOf(type.element()));
        }
        if (type.raw() == Map.class) {
            return new MapDecoder(type, of(type.mapKey()), of(type.mapValue()));
        }
        Function<String, @Nullable Object> converter = conversions.reader(type.type());
        RecordType record = type.record();
        if (converter != null) {
            return converted(type, record, scalars.converted(type, converter));
        }
        return record != null
                ? record(type, record)
                : unusable("A reply cannot become " + type
                        + ". Use a record, add @Json, or declare a Converter<String, " + type + "> bean.");
    }

    private PayloadDecoder record(ValueType type, RecordType record) {
        ConstructorDecoder components = components(record.creator());
        return type.fields() ? new FieldsDecoder(type, components) : new RecordDecoder(type, components);
    }

    private TypedDecoder converted(ValueType type, @Nullable RecordType record, Decoder converter) {
        if (record != null) {
            // It is no error if the components cannot be decoded, since the converter can build the record. With
            // @Fields, though, the user has asked for the components.
            List<String> unreadable = new ArrayList<>();
            Decoders decoders = type.fields() ? this : new Decoders(conversions, scalars, unreadable::add, underway);
            TypedDecoder fromArray = decoders.record(type, record);
            if (unreadable.isEmpty()) {
                return new ConvertibleRecordDecoder(fromArray, converter);
            }
        }
        return new SingleValueDecoder(type, converter, false);
    }

    private Pairs pairsOf(ValueType element) {
        RecordType record = element.isDocument() || element.fields() ? null : element.record();
        if (record == null || record.components().size() != 2) {
            return Pairs.NONE;
        }
        return conversions.reader(element.type()) != null ? Pairs.CONVERTED : Pairs.READ;
    }

    private TypedDecoder document(ValueType type) {
        if (!type.json()) {
            SerializerFormat format =
                    SerializerFormat.of(requireNonNull(type.serializer()), type, conversions, problems);
            return format != null
                    ? new SingleValueDecoder(type, new SerializedDecoder(type, format, scalars), false)
                    : IGNORING;
        }
        JsonFormat json = conversions.json();
        if (json == null) {
            return unusable("@Json on " + type
                    + " needs Jackson. Add spring-boot-starter-jackson, or on Spring Boot 3 spring-boot-starter-json.");
        }
        Function<byte[], @Nullable Object> reader = json.reader(type);
        return new SingleValueDecoder(type, reply -> reader.apply(scalars.bytes(reply, type)), false);
    }

    private Decoder count(ValueType type, ChronoUnit unit) {
        Decoder whole = requireNonNull(scalars.builtIn(ValueType.of(long.class)));
        boolean instant = type.is(Instant.class);
        return reply -> {
            try {
                Duration duration = unit.getDuration().multipliedBy((Long) requireNonNull(whole.decode(reply)));
                return instant ? Instant.EPOCH.plus(duration) : duration;
            } catch (ConversionFailure ex) {
                throw ex.in("for " + type + " in " + unit.name() + ",");
            } catch (ArithmeticException | DateTimeException ex) {
                throw new ConversionFailure("expected " + type + ", got more " + unit.name() + " than one can hold");
            }
        };
    }

    /** Without a unit, a {@code Duration} or an {@code Instant} is ISO 8601 text. */
    private static Decoder namingUnit(ValueType type, Decoder iso) {
        return reply -> {
            try {
                return iso.decode(reply);
            } catch (ConversionFailure ex) {
                throw new ConversionFailure(ex.getMessage() + ". To read a number as " + type + ", declare its @Unit");
            }
        };
    }

    /** The problem stops startup, so the decoder is never used. */
    private TypedDecoder unusable(String problem) {
        problems.accept(problem);
        return IGNORING;
    }
}
