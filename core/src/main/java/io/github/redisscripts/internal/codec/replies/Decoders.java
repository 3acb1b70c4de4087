package io.github.redisscripts.internal.codec.replies;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.internal.codec.Conversions;
import io.github.redisscripts.internal.codec.JsonFormat;
import io.github.redisscripts.internal.codec.SerializerFormat;
import io.github.redisscripts.internal.codec.ValueAdapters;
import io.github.redisscripts.internal.contract.StatusSpec;
import io.github.redisscripts.internal.contract.types.Creator;
import io.github.redisscripts.internal.contract.types.RecordType;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/** Builds the tree of a result type. Each type gets one node, however often it occurs. */
final class Decoders {

    private final Conversions conversions;
    private final Scalars scalars;
    private final Consumer<String> problems;
    private final Map<String, ValueDecoder> known;

    /**
     * Builds decoders for the parts of documents. These decoders only describe the parts, so a part may have any type.
     */
    private @Nullable Decoders insideDocuments;

    Decoders(Conversions conversions, Scalars scalars, Consumer<String> problems, Map<String, ValueDecoder> known) {
        this.conversions = conversions;
        this.scalars = scalars;
        this.problems = problems;
        this.known = known;
    }

    /** With {@code orNull}, a missing value gives null. */
    ValueDecoder of(ValueType written, boolean orNull) {
        String identity = orNull + written.identity();
        ValueDecoder node = known.get(identity);
        if (node == null) {
            ValueType declared = ValueAdapters.converted(written, conversions::reader);
            ValueType type = declared.is(Optional.class)
                    ? ValueAdapters.converted(declared.argument(0), conversions::reader)
                    : declared;
            node = new ValueDecoder(declared, type, orNull);
            known.put(identity, node);
            node.setContent(contentOf(type));
        }
        return node;
    }

    /** The constructors that can take the payload of a status, in the order in which they are tried. */
    List<RecordDecoder> constructorsOf(StatusSpec status) {
        if (status instanceof StatusSpec.Variant variant) {
            return List.of(record(variant.creators().get(0), variant.type().fields(), null));
        }
        // Any scalar fits a String, so constructors with other types get their turn first.
        List<RecordDecoder> usable = status.creators().stream()
                .sorted(Comparator.comparingLong(StatusExceptions::stringCount))
                .flatMap(creator -> Stream.ofNullable(recordIfReadable(creator, null)))
                .toList();
        if (usable.isEmpty() && status instanceof StatusSpec.Raised) {
            problems.accept(status.label() + " cannot be built. It must be a concrete top-level or static class, "
                    + "with a constructor that takes the payload, a message or nothing.");
        }
        return usable;
    }

    private Decoder contentOf(ValueType type) {
        if (type.is(Void.class)) {
            return scalar(type, reply -> null, true);
        }
        if (type.isDocument()) {
            return document(type);
        }
        if (type.is(Object.class)) {
            return new ObjectDecoder(scalars);
        }
        Function<Object, Object> builtIn = scalars.builtIn(type);
        if (builtIn != null) {
            return scalar(type, builtIn, true);
        }
        RecordType record = type.record();
        Function<String, @Nullable Object> reader =
                type.isList() || type.is(Map.class) ? null : conversions.reader(type.type());
        if (reader == null) {
            Decoder container = container(type);
            String remedy = "Use a record, add @Json, or declare a Converter<String, " + type + "> bean.";
            return container != null ? container : unusable(type, "A reply cannot become " + type + ". " + remedy);
        }
        // The converter may be meant for the web layer, so a record is still read from a table if it can be.
        Decoder converter = scalar(type, scalars.converted(type, reader), false);
        if (record == null) {
            return converter;
        }
        return type.fields()
                ? record(record.creator(), true, converter)
                : requireNonNullElse(recordIfReadable(record.creator(), converter), converter);
    }

    /** Null unless the type is a list, a map or a record. */
    private @Nullable Decoder container(ValueType type) {
        if (type.isList()) {
            return new ListDecoder(type, of(type.element(), false));
        }
        if (type.is(Map.class)) {
            return new MapDecoder(type, of(type.mapKey(), false), of(type.mapValue(), false));
        }
        RecordType record = type.record();
        return record != null ? record(record.creator(), type.fields(), null) : null;
    }

    private RecordDecoder record(Creator creator, boolean readsPairs, @Nullable Decoder converter) {
        List<Decoder.Part> parts = new ArrayList<>();
        for (Creator.Parameter parameter : creator.parameters()) {
            parameter
                    .type()
                    .problems(creator.type().getSimpleName() + "." + parameter.name())
                    .forEach(problems);
            parts.add(new Decoder.Part(parameter.name(), of(parameter.type(), false), parameter.isRequired()));
        }
        return new RecordDecoder(creator, parts, readsPairs, converter);
    }

    /** Null, and no problem, if a parameter cannot be decoded. */
    private @Nullable RecordDecoder recordIfReadable(Creator creator, @Nullable Decoder converter) {
        List<String> found = new ArrayList<>();
        Decoders trial = new Decoders(conversions, scalars, found::add, new HashMap<>(known));
        RecordDecoder record = trial.record(creator, false, converter);
        if (!found.isEmpty()) {
            return null;
        }
        known.putAll(trial.known);
        return record;
    }

    private Decoder document(ValueType type) {
        Function<Object, @Nullable Object> conversion;
        if (type.json()) {
            JsonFormat json = conversions.json();
            if (json == null) {
                String remedy = "Add spring-boot-starter-jackson, or on Spring Boot 3 spring-boot-starter-json.";
                return unusable(type, "@Json on " + type + " needs Jackson. " + remedy);
            }
            Function<byte[], @Nullable Object> reader = json.reader(type);
            conversion = reply -> reader.apply(scalars.bytes(reply, type));
        } else {
            SerializerFormat format =
                    SerializerFormat.of(requireNonNull(type.serializer()), type, conversions, problems);
            conversion = reply -> SerializedValues.read(scalars.bytes(reply, type), type, requireNonNull(format));
        }
        // Only a method with a request id asks for the structure.
        Supplier<Optional<Decoder>> structure =
                SingletonSupplier.of(() -> Optional.ofNullable(insideDocuments().container(type)));
        return new ScalarDecoder(type, conversion, false, () -> structure.get().orElse(null));
    }

    private Decoders insideDocuments() {
        if (insideDocuments == null) {
            insideDocuments = new Decoders(conversions, scalars, problem -> {}, new HashMap<>());
            insideDocuments.insideDocuments = insideDocuments;
        }
        return insideDocuments;
    }

    private static Decoder scalar(ValueType type, Function<Object, @Nullable Object> conversion, boolean builtIn) {
        return new ScalarDecoder(type, conversion, builtIn, () -> null);
    }

    /** The problem stops startup, so the decoder is never used. */
    private Decoder unusable(ValueType type, String problem) {
        problems.accept(problem);
        return scalar(type, reply -> null, false);
    }
}
