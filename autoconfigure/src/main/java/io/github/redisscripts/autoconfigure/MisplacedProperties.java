package io.github.redisscripts.autoconfigure;

import io.github.redisscripts.internal.definition.ProblemReport;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.core.env.PropertyResolver;

/**
 * Finds the library's properties under {@code spring.}, where they would be ignored. This class is not meant for
 * applications.
 */
public final class MisplacedProperties {

    private static final List<String> WRONG_PREFIXES =
            List.of("spring.redis-scripts.", "spring.data.redis-scripts.", "spring.data.redis.scripts.");

    private MisplacedProperties() {}

    public static void check(PropertyResolver properties, ProblemReport report) {
        List<String> names = Stream.concat(
                        namesIn(RedisScriptsProperties.class),
                        namesIn(RedisScriptsProperties.Receipts.class).map("receipts."::concat))
                .toList();
        for (String prefix : WRONG_PREFIXES) {
            names.stream()
                    .filter(name -> properties.containsProperty(prefix + name))
                    .forEach(name -> report.error(
                            "property",
                            prefix + name,
                            null,
                            "This would be ignored. Its name is redis-scripts." + name + "."));
        }
    }

    private static Stream<String> namesIn(Class<?> settings) {
        return Stream.of(settings.getDeclaredFields())
                .map(field -> DataObjectPropertyName.toDashedForm(field.getName()));
    }
}
