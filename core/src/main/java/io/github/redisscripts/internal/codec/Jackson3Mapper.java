package io.github.redisscripts.internal.codec;

import java.lang.reflect.Member;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.util.FastByteArrayOutputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.util.JsonGeneratorDelegate;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.deser.DeserializationProblemHandler;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import tools.jackson.databind.jsonFormatVisitors.JsonObjectFormatVisitor;

/** Loaded only where Jackson 3 is. */
record Jackson3Mapper(ObjectMapper mapper) implements JsonLibrary.Mapper {

    static JsonLibrary.@Nullable Mapper in(BeanFactory beans) {
        JsonMapper mapper = beans.getBeanProvider(JsonMapper.class).getIfAvailable();
        return mapper != null ? new Jackson3Mapper(mapper) : null;
    }

    // Not the shared mapper, whose caches would keep the application's classes after it has been unloaded.
    static JsonLibrary.Mapper byDefault() {
        return new Jackson3Mapper(new JsonMapper());
    }

    @Override
    public Function<Object, byte[]> writer(ResolvableType type) {
        ObjectWriter writer = writerFor(type);
        return value -> {
            try {
                return writer.writeValueAsBytes(value);
            } catch (JacksonException ex) {
                throw failure(ex);
            }
        };
    }

    @Override
    public JsonLibrary.TracingWriter tracingWriter(ResolvableType type) {
        ObjectWriter writer = writerFor(type);
        return (value, opened) -> {
            FastByteArrayOutputStream out = new FastByteArrayOutputStream();
            try (JsonGenerator generator = tracing(writer.createGenerator(out), out, opened)) {
                writer.writeValue(generator, value);
            } catch (JacksonException ex) {
                throw failure(ex);
            }
            return out.toByteArrayUnsafe();
        };
    }

    @Override
    public Map<Member, String> membersOf(ResolvableType type) {
        Map<Member, String> members = new HashMap<>();
        try {
            mapper.acceptJsonFormatVisitor(javaType(type), new JsonFormatVisitorWrapper.Base() {
                @Override
                public JsonObjectFormatVisitor expectObjectFormat(JavaType object) {
                    return new JsonObjectFormatVisitor.Base(getContext()) {
                        @Override
                        public void property(BeanProperty property) {
                            optionalProperty(property);
                        }

                        @Override
                        public void optionalProperty(BeanProperty property) {
                            if (property.getMember() != null
                                    && property.getMember().getMember() != null) {
                                members.put(property.getMember().getMember(), property.getName());
                            }
                        }
                    };
                }
            });
        } catch (JacksonException ex) {
            // The type cannot be written, which each call reports.
        }
        return members;
    }

    private ObjectWriter writerFor(ResolvableType type) {
        return type.hasGenerics() ? mapper.writerFor(javaType(type)) : mapper.writer();
    }

    @Override
    public Function<byte[], @Nullable Object> reader(ResolvableType type) {
        ObjectReader reader = mapper.readerFor(javaType(type))
                .without(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .withHandler(new EmptyTables());
        return bytes -> {
            try {
                return reader.readValue(bytes);
            } catch (JacksonException ex) {
                throw failure(ex);
            }
        };
    }

    @Override
    public @Nullable Object parse(byte[] document) {
        return mapper.readerFor(Object.class)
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

    private static JsonLibrary.Failure failure(JacksonException ex) {
        List<String> path = ex.getPath().stream()
                .filter(step -> step.getPropertyName() != null && !(step.from() instanceof Map))
                .map(JacksonException.Reference::getPropertyName)
                .toList();
        return new JsonLibrary.Failure(ex, path);
    }

    private static JsonGenerator tracing(
            JsonGenerator generator, FastByteArrayOutputStream out, ObjIntConsumer<@Nullable Object> opened) {
        return new JsonGeneratorDelegate(generator, false) {
            @Override
            public JsonGenerator writeStartArray(Object value) {
                super.writeStartArray(value);
                return opened(value);
            }

            @Override
            public JsonGenerator writeStartArray(Object value, int size) {
                super.writeStartArray(value, size);
                return opened(value);
            }

            @Override
            public JsonGenerator writeStartObject(Object value) {
                super.writeStartObject(value);
                return opened(value);
            }

            @Override
            public JsonGenerator writeStartObject(Object value, int size) {
                super.writeStartObject(value, size);
                return opened(value);
            }

            private JsonGenerator opened(@Nullable Object value) {
                opened.accept(value, out.size() + streamWriteOutputBuffered());
                return this;
            }
        };
    }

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
