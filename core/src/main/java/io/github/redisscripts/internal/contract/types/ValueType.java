package io.github.redisscripts.internal.contract.types;

import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/**
 * The type of an argument or a result, or of a part of either, with its annotations and its nullability.
 *
 * <p>A Kotlin value class appears as its Java equivalent: the {@link #raw()} of a {@code UInt} is {@code Long}, and the
 * {@link #adapter()} converts the values.
 */
public final class ValueType {

    /** The type as written, with the annotations that it takes from the types around it. */
    private final TypeUse declared;

    private final TypeUse equivalent;
    private final @Nullable ValueAdapter adapter;

    private ValueType(TypeUse declared, TypeUse equivalent, @Nullable ValueAdapter adapter) {
        this.declared = declared;
        this.equivalent = equivalent;
        this.adapter = adapter;
    }

    public static ValueType of(Class<?> type) {
        return of(TypeUse.of(type));
    }

    public static ValueType of(ResolvableType type) {
        return of(TypeUse.of(type));
    }

    static ValueType of(TypeUse declared) {
        TypeUse use = withFormatOfClass(declared);
        KotlinEquivalent kotlin = TypeUse.isKotlin(use.raw()) ? KotlinEquivalent.of(use) : null;
        if (kotlin == null) {
            return new ValueType(declared, use, null);
        }
        if (use.format().isDocument()) {
            // A mapper or a serializer is given an instance of the class itself.
            ValueAdapter boxing =
                    use.unboxed() ? KotlinEquivalent.boxing(use.raw()).orNull() : null;
            return new ValueType(declared, use, boxing);
        }
        ValueType wrapped = of(kotlin.type().with(use.format(), use.nullable()));
        ValueAdapter adapter = kotlin.adapter().then(wrapped.adapter);
        return new ValueType(declared, wrapped.equivalent, use.nullable() ? adapter.orNull() : adapter);
    }

    private static TypeUse withFormatOfClass(TypeUse use) {
        boolean hasForm = use.format().isDocument() || use.format().fields();
        return hasForm ? use : use.with(FormatAnnotations.of(use.raw().getAnnotations()), false);
    }

    public ResolvableType type() {
        return equivalent.type();
    }

    public Class<?> raw() {
        return equivalent.raw();
    }

    /** The class, or for a primitive type its wrapper. */
    public Class<?> boxed() {
        return ClassUtils.resolvePrimitiveIfNecessary(raw());
    }

    /** Whether this is exactly that class. A primitive type counts as its wrapper. */
    public boolean is(Class<?> other) {
        return boxed() == other;
    }

    public boolean isNumber() {
        return Number.class.isAssignableFrom(boxed());
    }

    /** The names of an enum's constants; none for any other type. */
    public List<String> constantNames() {
        Object[] constants = raw().isEnum() ? raw().getEnumConstants() : new Object[0];
        return Stream.of(constants).map(constant -> ((Enum<?>) constant).name()).toList();
    }

    public boolean nullable() {
        return equivalent.nullable();
    }

    public boolean json() {
        return equivalent.format().json();
    }

    /** The name of the bean that {@code @Serialized} gives. */
    public @Nullable String serializer() {
        return equivalent.format().serializer();
    }

    /** Whether a mapper or a serializer turns the whole value into one string. */
    public boolean isDocument() {
        return equivalent.format().isDocument();
    }

    /** Whether this is a record that travels as field and value pairs. */
    public boolean fields() {
        return equivalent.format().fields() && !isDocument() && record() != null;
    }

    /** The unit in which this is counted. Only a type that {@linkplain #takesUnit takes a unit} can have a unit. */
    public @Nullable ChronoUnit unit() {
        return takesUnit() && !isDocument() ? equivalent.format().unit() : null;
    }

    /** Converts a Kotlin value to its Java equivalent; null if the type needs no conversion. */
    public @Nullable ValueAdapter adapter() {
        return adapter;
    }

    /** The class as written, which differs from {@link #raw()} where there is an adapter. */
    public Class<?> declaredClass() {
        return declared.raw();
    }

    /**
     * The Kotlin type without its adapter. Null if there is no adapter, or if the JVM holds the values unboxed here.
     */
    public @Nullable ValueType unadapted() {
        return adapter != null && !declared.unboxed() ? new ValueType(declared, declared, null) : null;
    }

    /** Whether a reply may leave this out. */
    public boolean mayBeMissing() {
        return nullable() || is(Optional.class) || is(Void.class);
    }

    /** Whether it is an array, or one of the collections that a reply can become. */
    public boolean isList() {
        return raw().isArray() || is(List.class) || is(Collection.class) || is(Iterable.class) || is(Set.class);
    }

    public boolean isFractional() {
        return is(Double.class) || is(Float.class) || is(BigDecimal.class);
    }

    public boolean isTime() {
        return is(Duration.class) || is(Instant.class);
    }

    /** Whether it is a length of time or a point in time, and so can be a count of some unit. */
    public boolean takesUnit() {
        return isTime() || is(Date.class) || is(ZonedDateTime.class) || is(OffsetDateTime.class);
    }

    /** Says where a unit belongs. This is advice for a user who has put a unit on this type. */
    public String whyNoUnit() {
        if (anyPart(part -> part.is(LocalDateTime.class) || part.is(LocalDate.class))) {
            return "A LocalDateTime or a LocalDate has no zone, and so is no point in time. Declare an Instant or a ZonedDateTime.";
        }
        return "Put it on a Duration, an Instant, a Date, a ZonedDateTime or an OffsetDateTime"
                + (anyPart(ValueType::isDocument) ? " that has no @Json or @Serialized." : ".");
    }

    /**
     * A type argument. It inherits annotations such as {@code @Json}, so they reach through an {@code Optional} or a
     * future.
     */
    public ValueType argument(int index) {
        return inner(equivalent.argument(index));
    }

    /** The element type of an array or of any {@code Iterable}. */
    public ValueType element() {
        return inner((type().isArray() ? equivalent : equivalent.as(Iterable.class)).argument(0));
    }

    public ValueType mapKey() {
        return inner(equivalent.as(Map.class).argument(0));
    }

    public ValueType mapValue() {
        return inner(equivalent.as(Map.class).argument(1));
    }

    private ValueType inner(TypeUse part) {
        // The part's own unit wins over the unit of the enclosing type.
        return of(part.with(part.format().and(equivalent.format()), false));
    }

    /** Null unless this is a record, a Kotlin data class or a Kotlin object. */
    public @Nullable RecordType record() {
        return RecordType.of(equivalent);
    }

    /** Finds a property by name. It is read from the Java equivalent, even if the value class itself declares it. */
    public @Nullable Property property(String name) {
        Property own = adapter != null ? Property.find(declared, name) : null;
        if (own == null) {
            return Property.find(equivalent, name);
        }
        ValueAdapter ofInstance = of(declared.withUnboxed(false)).adapter;
        return ofInstance != null ? new Property(name, own.type(), own.member(), ofInstance.fromJava()) : own;
    }

    /** The direct subtypes of a sealed interface or a sealed abstract class; none for any other type. */
    public List<ValueType> cases() {
        Class<?> raw = raw();
        if (raw.isEnum() || !Modifier.isAbstract(raw.getModifiers())) {
            return List.of();
        }
        List<Class<?>> subclasses = List.of();
        if (raw.isSealed()) {
            subclasses = List.of(raw.getPermittedSubclasses());
        } else if (TypeUse.isKotlin(raw)) {
            subclasses = KotlinTypes.sealedSubclassesOf(raw);
        }
        return subclasses.stream()
                .map(equivalent::subtype)
                .map(subtype -> new ValueType(subtype, withFormatOfClass(subtype), null))
                .toList();
    }

    /** The type inside the {@code Optional}, or this type if it is not an {@code Optional}. */
    public ValueType withoutOptional() {
        return is(Optional.class) ? argument(0) : this;
    }

    public ValueType orNull() {
        return of(declared.with(FormatAnnotations.NONE, true));
    }

    /** What is wrong with the annotations here and on the type arguments. The label says where this type stands. */
    public List<String> problems(String label) {
        List<String> problems = new ArrayList<>();
        FormatAnnotations format = equivalent.format();
        ChronoUnit unit = format.unit();
        if (anyPart(part -> part.json() && part.serializer() != null)) {
            problems.add("Both @Json and @Serialized apply to " + label + ". Remove one.");
        }
        if (unit != null && unit.compareTo(ChronoUnit.DAYS) > 0) {
            problems.add("The unit of " + label + " is " + unit.name() + ". Use one from NANOS to DAYS.");
        } else if (unit != null && !anyPart(part -> part.unit() != null)) {
            problems.add("The @Unit on " + label + " would be ignored. " + whyNoUnit());
        }
        if (format.fields() && !anyPart(ValueType::fields)) {
            problems.add("The @Fields on " + label + " would be ignored. Put it on a record"
                    + (anyPart(ValueType::isDocument) ? " that has no @Json or @Serialized." : "."));
        }
        // Check only the annotations of each type argument itself, since the inherited annotations were checked above.
        writtenParts()
                .forEach(part -> problems.addAll(
                        of(part.with(format.ofDocument(), false)).problems(label)));
        return problems.stream().distinct().toList();
    }

    private boolean anyPart(Predicate<ValueType> test) {
        return test.test(this) || writtenParts().anyMatch(part -> inner(part).anyPart(test));
    }

    // A record's type arguments reach its components, which are checked on their own. A value class may hold itself.
    private Stream<TypeUse> writtenParts() {
        return record() != null && !isDocument()
                ? Stream.empty()
                : equivalent.arguments().stream().filter(part -> adapter == null || part.raw() != declared.raw());
    }

    /** Equal for two types that are encoded and decoded alike, so that a type that contains itself is noticed. */
    public String identity() {
        return declared.toString();
    }

    @Override
    public String toString() {
        return nameOf(declared.type());
    }

    /** A type as its user wrote it, without packages. */
    public static String nameOf(ResolvableType type) {
        String name = type.toClass().getSimpleName();
        return type.hasGenerics()
                ? Stream.of(type.getGenerics())
                        .map(generic -> generic.toClass().getSimpleName())
                        .collect(Collectors.joining(", ", name + "<", ">"))
                : name;
    }
}
