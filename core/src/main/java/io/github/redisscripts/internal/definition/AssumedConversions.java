package io.github.redisscripts.internal.definition;

import io.github.redisscripts.internal.codec.ConversionSource;
import io.github.redisscripts.internal.codec.Conversions;
import io.github.redisscripts.internal.codec.JsonFormat;
import io.github.redisscripts.internal.codec.ListedConversions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.converter.Converter;
import org.springframework.data.redis.serializer.RedisSerializer;

/** Stands in for the application's beans where only their names and types are known. None of them can be called. */
public final class AssumedConversions extends Conversions {

    private final List<Bean> declared;
    private final boolean complete;

    /** A bean that the application declares. */
    public record Bean(String name, ResolvableType type) {}

    /** For an interface on its own. */
    public AssumedConversions() {
        this(List.of(), false, AssumedConversions.class.getClassLoader());
    }

    /**
     * Has a converter only if it is among the beans.
     *
     * @param complete false for a library, whose application may add the serializers and suppliers that it names
     */
    public AssumedConversions(List<Bean> declared, boolean complete, @Nullable ClassLoader classLoader) {
        super(standInsFor(declared), classLoader);
        this.declared = declared;
        this.complete = complete;
    }

    private static ConversionSource standInsFor(List<Bean> declared) {
        Converter<Object, Object> converter = Conversions::refuse;
        Supplier<Object> supplier = () -> refuse("");
        Map<Class<?>, Object> standIns =
                Map.of(Converter.class, converter, Supplier.class, supplier, RedisSerializer.class, UNUSABLE);
        List<ListedConversions.Entry> entries = new ArrayList<>();
        for (Bean bean : declared) {
            standIns.forEach((kind, standIn) -> {
                if (kind.isAssignableFrom(bean.type().toClass())) {
                    entries.add(
                            new ListedConversions.Entry(bean.name(), bean.type().as(kind), standIn));
                }
            });
        }
        return new ListedConversions(entries, null);
    }

    /** Whether the application is known to declare no bean of this type. */
    public boolean lacks(Class<?> type) {
        return complete
                && declared.stream()
                        .noneMatch(bean -> type.isAssignableFrom(bean.type().toClass()));
    }

    @Override
    public @Nullable JsonFormat json() {
        return super.json() != null ? new JsonFormat() : null;
    }

    @Override
    public Map<String, String> takeMissing() {
        return complete ? super.takeMissing() : Map.of();
    }
}
