package io.github.redisscripts.codec;

import io.github.redisscripts.contract.types.ValueType;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.deser.DeserializationProblemHandler;
import tools.jackson.databind.json.JsonMapper;

/** Reads and writes JSON with Jackson. Jackson is optional, so no other class of the codec may refer to it. */
public final class JsonFormat {

    private final ObjectMapper mapper;

    /** For an application that has Jackson and no mapper bean. */
    public JsonFormat() {
        this(JsonMapper.shared());
    }

    public JsonFormat(ObjectMapper mapper) {
        this.mapper = mapper;
    }

    public Function<Object, byte[]> writer(ResolvableType type) {
        // A generic type is given to Jackson, so that its elements keep their type information. A plain type is not,
        // because Jackson would then leave out the fields of a subclass.
        ObjectWriter writer = type.hasGenerics() ? mapper.writerFor(javaType(type)) : mapper.writer();
        return value -> {
            try {
                return writer.writeValueAsBytes(value);
            } catch (JacksonException ex) {
                throw new ConversionFailure("cannot be written as JSON" + explain(ex));
            }
        };
    }

    public Function<byte[], @Nullable Object> reader(ValueType type) {
        // cjson writes a number of over 14 digits as a rounded float, which must not pass for an integer.
        ObjectReader reader = mapper.readerFor(javaType(type.type()))
                .without(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .withHandler(new EmptyTables());
        return bytes -> {
            try {
                return reader.readValue(bytes);
            } catch (JacksonException ex) {
                throw new ConversionFailure(
                        "expected " + type + " as JSON, got a string that cannot be read as one" + explain(ex), ex);
            }
        };
    }

    /** A document as maps, lists, strings, booleans and exact numbers. */
    public static @Nullable Object parse(byte[] document) {
        return JsonMapper.shared()
                .readerFor(Object.class)
                .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .readValue(document);
    }

    private JavaType javaType(ResolvableType type) {
        if (type.isArray()) {
            return mapper.getTypeFactory().constructArrayType(javaType(type.getComponentType()));
        }
        if (!type.hasGenerics() || Stream.of(type.resolveGenerics()).anyMatch(Objects::isNull)) {
            return mapper.constructType(type.toClass());
        }
        JavaType[] generics = Stream.of(type.getGenerics()).map(this::javaType).toArray(JavaType[]::new);
        return mapper.getTypeFactory().constructParametricType(type.toClass(), generics);
    }

    // Jackson's own message quotes the data, so ours has only its kind and the declared property.
    private static String explain(JacksonException ex) {
        String property = ex.getPath().stream()
                .filter(step -> step.getPropertyName() != null && !(step.from() instanceof Map))
                .map(JacksonException.Reference::getPropertyName)
                .collect(Collectors.joining("."));
        return " (" + ex.getClass().getSimpleName() + (property.isEmpty() ? "" : " at '" + property + "'") + ")";
    }

    /** Lua has one empty table, and cjson writes it as an object: this reads it as a list where one is declared. */
    private static final class EmptyTables extends DeserializationProblemHandler {

        @Override
        public Object handleUnexpectedToken(
                DeserializationContext context, JavaType type, JsonToken token, JsonParser parser, String message) {
            if (token != JsonToken.START_OBJECT
                    || !(type.isCollectionLikeType() || type.isArrayType())
                    || parser.nextToken() != JsonToken.END_OBJECT) {
                return NOT_HANDLED;
            }
            return context.readTreeAsValue(context.getNodeFactory().arrayNode(), type);
        }
    }
}
