package io.github.redisscripts.internal.codec;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.contract.types.Property;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.support.StaticListableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.core.io.support.SpringFactoriesLoader;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/** Reads and writes JSON with the Jackson that the application has. */
public final class JsonFormat {

    /**
     * This mapper must never get a class of the application, because its caches would keep that class from being
     * unloaded.
     */
    private static final SingletonSupplier<JsonLibrary.Mapper> PARSER = SingletonSupplier.of(JsonFormat::newMapper);

    private static final String HOW_TO_CREATE = "Make that class a record, or give it a @JsonCreator or a constructor "
            + "without parameters. An abstract type needs @JsonTypeInfo.";

    private final JsonLibrary.Mapper mapper;
    private final boolean assumed;

    /** Stands in for an application's mapper that is not at hand, and may have any module or mix-in. */
    public JsonFormat() {
        this(newMapper(), true);
    }

    private JsonFormat(JsonLibrary.Mapper mapper, boolean assumed) {
        this.mapper = mapper;
        this.assumed = assumed;
    }

    /** Uses a mapper bean of any generation before a default mapper. Null without Jackson. */
    public static @Nullable JsonFormat of(BeanFactory beans, @Nullable ClassLoader classLoader) {
        List<JsonLibrary> libraries = librariesIn(classLoader);
        return libraries.stream()
                .flatMap(library -> Stream.ofNullable(library.mapperIn(beans)))
                .findFirst()
                .or(() -> libraries.stream().findFirst().map(JsonLibrary::defaultMapper))
                .map(mapper -> new JsonFormat(mapper, false))
                .orElse(null);
    }

    /** Uses this mapper of any generation, or else a default mapper. Null without Jackson. */
    static @Nullable JsonFormat ofMapper(@Nullable Object mapper, @Nullable ClassLoader classLoader) {
        return of(new StaticListableBeanFactory(mapper != null ? Map.of("mapper", mapper) : Map.of()), classLoader);
    }

    /** Whether {@link #of} would use this object if it were the only bean. */
    public static boolean isMapper(Object candidate) {
        BeanFactory beans = new StaticListableBeanFactory(Map.of("mapper", candidate));
        return librariesIn(JsonFormat.class.getClassLoader()).stream()
                .anyMatch(library -> library.mapperIn(beans) != null);
    }

    private static JsonLibrary.Mapper newMapper() {
        return librariesIn(JsonFormat.class.getClassLoader()).get(0).defaultMapper();
    }

    /** The generations of Jackson that are present, with the newest first. */
    static List<JsonLibrary> librariesIn(@Nullable ClassLoader classLoader) {
        List<JsonLibrary> older =
                SpringFactoriesLoader.loadFactories(JsonLibrary.class, JsonLibrary.class.getClassLoader());
        return Stream.concat(Stream.of(new Jackson3()), older.stream())
                .filter(library -> ClassUtils.isPresent(library.mapperClassName(), classLoader))
                .toList();
    }

    public Function<Object, byte[]> writer(ResolvableType type) {
        Function<Object, byte[]> writer = mapper.writer(type);
        return value -> {
            try {
                return writer.apply(value);
            } catch (JsonLibrary.Failure ex) {
                throw new ConversionFailure("cannot be written as JSON (" + ex.getMessage() + ")");
            }
        };
    }

    public JsonLibrary.TracingWriter tracingWriter(ResolvableType type) {
        return mapper.tracingWriter(type);
    }

    public Members membersOf(ValueType type) {
        return new Members(type.raw(), mapper.membersOf(type.type()));
    }

    public Function<byte[], @Nullable Object> reader(ValueType type) {
        Function<byte[], @Nullable Object> reader = mapper.reader(type.type());
        return bytes -> {
            try {
                return reader.apply(bytes);
            } catch (JsonLibrary.Failure ex) {
                throw new ConversionFailure(
                        isFaultOfAClass(ex)
                                ? "Jackson cannot create " + type + " or a class inside it, whatever the reply ("
                                        + ex.getMessage() + "). " + HOW_TO_CREATE
                                : "expected " + type + " as JSON, got a string that cannot be read as one ("
                                        + ex.getMessage() + ")",
                        requireNonNull(ex.getCause()));
            }
        };
    }

    /**
     * Reports a class that the mapper can never create, also as an element. It tries to read an empty object, so a
     * fault in the class of a member shows only at a call.
     */
    public void checkCreatable(ResolvableType type, Consumer<String> problems) {
        if (assumed) {
            return;
        }
        try {
            Object unused = mapper.reader(type).apply(new byte[] {'{', '}'});
        } catch (RuntimeException ex) {
            if (isFaultOfAClass(ex)) {
                String cause = String.valueOf(ex.getCause()).lines().findFirst().orElse("");
                problems.accept(
                        "Jackson cannot create " + ValueType.nameOf(type) + ". " + HOW_TO_CREATE + "\n" + cause);
            }
        }
        Stream.of(
                        type.getComponentType(),
                        type.asCollection().getGeneric(0),
                        type.asMap().getGeneric(1))
                .filter(element ->
                        element.resolve() != null && !element.toClass().equals(type.toClass()))
                .forEach(element -> checkCreatable(element, problems));
    }

    // By name, because each Jackson has its own class.
    private static boolean isFaultOfAClass(RuntimeException ex) {
        return ex.getCause() != null && ex.getCause().getClass().getSimpleName().equals("InvalidDefinitionException");
    }

    /** A document as maps, lists, strings, booleans and exact numbers, which are the same with each Jackson. */
    public static @Nullable Object parse(byte[] document) {
        return PARSER.obtain().parse(document);
    }

    /** The members of the JSON object that is written for a class, by their getter or field. */
    public record Members(Class<?> owner, Map<Member, String> names) {

        /** Null if the property is not a member. */
        public @Nullable String nameOf(Property property) {
            Method getter = property.getter();
            return names.keySet().stream()
                    .filter(member -> member.getDeclaringClass().isAssignableFrom(owner))
                    .filter(member -> member.getName()
                            .equals(member instanceof Method && getter != null ? getter.getName() : property.name()))
                    .map(names::get)
                    .findFirst()
                    .orElse(null);
        }

        /** False for a class with its own serializer, or with a {@code @JsonUnwrapped} property. */
        public boolean areAllItsOwn() {
            return !names.isEmpty()
                    && names.keySet().stream()
                            .allMatch(member -> member.getDeclaringClass().isAssignableFrom(owner));
        }
    }
}
