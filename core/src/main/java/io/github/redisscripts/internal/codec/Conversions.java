package io.github.redisscripts.internal.codec;

import io.github.redisscripts.internal.contract.types.ValueType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.converter.Converter;
import org.springframework.data.redis.serializer.JdkSerializationRedisSerializer;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.util.function.SingletonSupplier;

/** The application's converters, serializers, suppliers and JSON mapper. Only those that a method needs are created. */
public class Conversions {

    /** Stands in for a serializer where definitions are only checked, or are about to be refused. */
    protected static final RedisSerializer<Object> UNUSABLE =
            new JdkSerializationRedisSerializer(Conversions::refuse, Conversions::refuse);

    private static final ResolvableType TEXT = ResolvableType.forClass(String.class);

    private final ConversionSource source;
    private final @Nullable ClassLoader classLoader;
    private final Supplier<Optional<JsonFormat>> json;
    private final Map<String, String> missing = new LinkedHashMap<>();

    public Conversions(ConversionSource source, @Nullable ClassLoader classLoader) {
        this.source = source;
        this.json = SingletonSupplier.of(() -> Optional.ofNullable(source.json(classLoader)));
        this.classLoader = classLoader;
    }

    /** A copy for another reader, which collects its own list of missing beans. */
    public Conversions fork() {
        return new Conversions(source, classLoader);
    }

    /** The application's conversion of the type to text, if it has one. */
    public @Nullable Function<Object, @Nullable String> writer(ResolvableType type) {
        Converter<Object, @Nullable String> converter = converter(type, TEXT);
        if (converter != null) {
            return converter::convert;
        }
        return Stream.concat(Stream.of(type.getSuperType()), Stream.of(type.getInterfaces()))
                .filter(parent -> parent.toClass() != Object.class)
                .flatMap(parent -> Stream.ofNullable(writer(parent)))
                .findFirst()
                .orElse(null);
    }

    /** The application's conversion of text to the type, if it has one. */
    public @Nullable Function<String, @Nullable Object> reader(ResolvableType type) {
        Converter<String, @Nullable Object> converter = converter(TEXT, type);
        return converter != null ? converter::convert : null;
    }

    /** The names of the {@code Converter} beans from the one type to the other. It creates none of them. */
    public List<String> converterNames(Class<?> from, Class<?> to) {
        return source.converterNames(from, to);
    }

    /** The application's JSON mapper; null without Jackson. */
    public @Nullable JsonFormat json() {
        return json.get().orElse(null);
    }

    /** The {@code RedisSerializer} bean of this name, or a stand-in if it is {@linkplain #takeMissing missing}. */
    @SuppressWarnings("unchecked") // What it returns is checked against the declared type.
    public RedisSerializer<Object> serializer(String bean) {
        RedisSerializer<?> serializer = source.serializer(bean);
        if (serializer != null) {
            return (RedisSerializer<Object>) serializer;
        }
        missing.put(
                "@Serialized(\"" + bean + "\")",
                "This needs a RedisSerializer bean of that name. Declare one, which may return a template's serializer.");
        return UNUSABLE;
    }

    /**
     * What a {@code @Json} or {@code @Serialized} type sends for a value that the checks make up; null if that is not
     * known.
     */
    public byte @Nullable [] trialDocument(ValueType type, Object value) {
        String serializer = type.serializer();
        try {
            if (serializer != null) {
                return serializer(serializer).serialize(value);
            }
            JsonFormat format = json();
            return format != null ? format.writer(type.type()).apply(value) : null;
        } catch (RuntimeException refused) {
            return null;
        }
    }

    /** The {@code Supplier} bean of this name, which may be {@linkplain #takeMissing missing}. */
    public Supplier<?> supplier(String bean) {
        ConversionSource.TypedSupplier found = source.supplier(bean);
        if (found != null) {
            return found.supplier();
        }
        missing.put(
                "<@" + bean + ">",
                "A key template uses this, but there is no Supplier bean named '" + bean
                        + "'. Declare one, as in @Bean Supplier<String> " + bean + "().");
        return () -> refuse(bean);
    }

    /**
     * The serializers and suppliers that were asked for since the last call and do not exist, each with its message.
     * They are collected here so that a bean that twenty methods need is one error.
     */
    public Map<String, String> takeMissing() {
        Map<String, String> taken = new LinkedHashMap<>(missing);
        missing.clear();
        taken.replaceAll((use, problem) -> problem + " In a test slice such as @DataRedisTest, @Import it.");
        return taken;
    }

    /** The type that the {@code Supplier} bean of this name declares, or {@code Object} if that cannot be told. */
    public ResolvableType suppliedType(String bean) {
        ConversionSource.TypedSupplier found = source.supplier(bean);
        if (found == null) {
            return TEXT;
        }
        return found.type().toClass() == Object.class ? ResolvableType.forClass(Object.class) : found.type();
    }

    @SuppressWarnings({"TypeParameterUnusedInFormals", "DoNotCallSuggester"}) // It never returns.
    protected static <T> T refuse(Object value) {
        throw new IllegalStateException("These definitions are for checking only");
    }

    @SuppressWarnings("unchecked") // The source has matched its type arguments.
    private <S, T extends @Nullable Object> @Nullable Converter<S, T> converter(
            ResolvableType from, ResolvableType to) {
        return (Converter<S, T>) source.converter(from, to);
    }
}
