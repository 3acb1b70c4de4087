package io.github.redisscripts.internal.client.settings;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** Lets a native image read the private members that the readers of this package need. */
public final class FactoryHints implements RuntimeHintsRegistrar {

    /**
     * A field of the first type is read. The others are defaults of refused settings, and are compared field by field.
     */
    private static final List<String> OTHER_TYPES = List.of(
            "org.redisson.connection.SentinelConnectionManager",
            "org.redisson.client.DefaultNettyHook",
            "org.redisson.config.DefaultCommandMapper",
            "org.redisson.config.DefaultNatMapper");

    /** By name, because Spring 7 renamed the category of fields. */
    private static final MemberCategory[] DECLARED_MEMBERS = Stream.of(MemberCategory.values())
            .filter(category -> category.name().matches("(ACCESS_)?DECLARED_FIELDS|INVOKE_DECLARED_.*"))
            .toArray(MemberCategory[]::new);

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        hints.resources().registerResource(AllowList.FILE);
        Stream.concat(AllowList.CLIENTS.typeNames().stream(), OTHER_TYPES.stream())
                .forEach(type -> hints.reflection().registerTypeIfPresent(classLoader, type, DECLARED_MEMBERS));
    }
}
