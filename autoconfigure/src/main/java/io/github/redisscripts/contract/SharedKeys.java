package io.github.redisscripts.contract;

import io.github.redisscripts.Key;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.springframework.core.annotation.MergedAnnotation;

/** Finds the {@code @Key}s that stand on an interface and on those that it extends. */
final class SharedKeys {

    private SharedKeys() {}

    static void check(Class<?> type, Consumer<String> problems) {
        Set<List<Object>> seen = new HashSet<>();
        declaredBy(type).forEach(declared -> {
            Key key = declared.synthesize();
            if (key.name().isEmpty() || key.value().isEmpty()) {
                problems.accept("A @Key on an interface needs a name and a template, as in"
                        + " @Key(name = \"stock\", value = \"stock:<sku>\").");
            } else if (!seen.add(List.of(sourceOf(declared), key.name()))) {
                problems.accept("Two keys of " + sourceOf(declared).getSimpleName() + " are named '" + key.name()
                        + "'. Name them apart.");
            }
        });
    }

    /**
     * The keys that a method may use. If two have the same name, one from the method's own line of inheritance wins
     * over one from an unrelated interface. After that, the nearer interface wins.
     */
    static List<Key> of(Class<?> type, Method method) {
        Class<?> home = method.getDeclaringClass();
        Map<String, Key> keys = new LinkedHashMap<>();
        declaredBy(type).stream()
                .sorted(Comparator.comparing(
                        key -> !sourceOf(key).isAssignableFrom(home) && !home.isAssignableFrom(sourceOf(key))))
                .map(MergedAnnotation::synthesize)
                .filter(key -> !key.name().isEmpty() && !key.value().isEmpty())
                .forEach(key -> keys.putIfAbsent(key.name(), key));
        return List.copyOf(keys.values());
    }

    private static List<MergedAnnotation<Key>> declaredBy(Class<?> type) {
        return InheritedAnnotations.hierarchyOf(type).stream(Key.class).toList();
    }

    private static Class<?> sourceOf(MergedAnnotation<Key> key) {
        return key.getSource() instanceof Class<?> source ? source : Object.class;
    }
}
