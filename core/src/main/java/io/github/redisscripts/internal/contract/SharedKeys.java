package io.github.redisscripts.internal.contract;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.KeyOf;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.internal.contract.types.MethodSignature;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;

/** Finds the {@code @Key}s of an interface and of the interfaces that it extends, and checks a {@code @KeyOf}. */
public final class SharedKeys {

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
     * The keys that a method may use. If two keys have the same name, a key from the method's own line of inheritance
     * wins over a key from an unrelated interface. After that, the nearer interface wins.
     */
    static List<Key> of(Class<?> type, Method method) {
        Map<String, Key> keys = new LinkedHashMap<>();
        ranked(type, method)
                .map(MergedAnnotation::synthesize)
                .filter(key -> !key.name().isEmpty() && !key.value().isEmpty())
                .forEach(key -> keys.putIfAbsent(key.name(), key));
        if (keyOf(method) != null) {
            ofMethods(type).forEach(key -> keys.putIfAbsent(key.name(), key));
        }
        return List.copyOf(keys.values());
    }

    /** The keys with a name and a template that the script methods declare. */
    private static List<Key> ofMethods(Class<?> type) {
        List<Key> keys = new ArrayList<>();
        for (Method method : ContractReader.scriptMethods(type)) {
            keys.addAll(InheritedAnnotations.nearest(method, Key.class));
            MethodSignature signature = MethodSignature.of(type, method);
            List<MergedAnnotations> parameters = InheritedAnnotations.ofParameters(method);
            for (int i = 0; i < signature.parameterCount(); i++) {
                String name = signature.parameterName(i);
                parameters.get(i).stream(Key.class)
                        .map(MergedAnnotation::synthesize)
                        .forEach(key -> keys.add(
                                key.name().isEmpty() && name != null
                                        ? MergedAnnotation.of(Key.class, Map.of("name", name, "value", key.value()))
                                                .synthesize()
                                        : key));
            }
        }
        keys.removeIf(key -> key.name().isEmpty() || key.value().isEmpty());
        return keys;
    }

    /** How a script that reads {@code KEYS} by position gets keys of its interface, which have only names. */
    static String howToReadByPosition(List<String> names) {
        return " A key of the interface has a name, and no position. To keep KEYS[1] and so on, start the script with: local KEYS = {"
                + String.join(", ", names) + "}";
    }

    /** As above for all the keys of a method's interface; empty if it has none. */
    public static String howToReadByPosition(Method method) {
        List<String> names = of(method.getDeclaringClass(), method).stream()
                .map(key -> "KEYS." + key.name())
                .toList();
        return names.isEmpty() ? "" : howToReadByPosition(names);
    }

    /**
     * Two interfaces that give a method's key different templates, where the first does not override the second; else
     * empty.
     */
    static List<String> rivalsFor(String name, Class<?> type, Method method) {
        List<MergedAnnotation<Key>> named = ranked(type, method)
                .filter(key -> key.getString("name").equals(name))
                .toList();
        if (named.isEmpty()) {
            return List.of();
        }
        MergedAnnotation<Key> first = named.get(0);
        return named.stream()
                .filter(other -> isUnrelated(other, method) == isUnrelated(first, method)
                        && !other.getString("value").equals(first.getString("value")))
                .filter(other -> !sourceOf(other).isAssignableFrom(sourceOf(first)))
                .limit(1)
                .flatMap(other ->
                        Stream.of(first, other).map(key -> sourceOf(key).getSimpleName()))
                .toList();
    }

    private static Stream<MergedAnnotation<Key>> ranked(Class<?> type, Method method) {
        return declaredBy(type).stream().sorted(Comparator.comparing(key -> isUnrelated(key, method)));
    }

    private static boolean isUnrelated(MergedAnnotation<Key> key, Method method) {
        Class<?> home = method.getDeclaringClass();
        return !sourceOf(key).isAssignableFrom(home) && !home.isAssignableFrom(sourceOf(key));
    }

    private static List<MergedAnnotation<Key>> declaredBy(Class<?> type) {
        return InheritedAnnotations.hierarchyOf(type).stream(Key.class).toList();
    }

    private static Class<?> sourceOf(MergedAnnotation<Key> key) {
        return key.getSource() instanceof Class<?> source ? source : Object.class;
    }

    /** The name of the key that a {@code @KeyOf} method gives; null for a method that runs a script. */
    static @Nullable String keyOf(Method method) {
        return InheritedAnnotations.nearest(method, KeyOf.class).stream()
                .map(KeyOf::value)
                .findFirst()
                .orElse(null);
    }

    /** Checks the annotations of a {@code @KeyOf} method, and returns whether its key can be read. */
    static boolean checkKeyOf(Class<?> type, Method method, Consumer<String> problems) {
        List<MergedAnnotations> declared = new ArrayList<>(InheritedAnnotations.ofParameters(method));
        declared.add(InheritedAnnotations.hierarchyOf(method));
        List<String> ignored = Stream.of(Script.class, OnStatus.class, Key.class, Arg.class, RequestId.class)
                .filter(annotation -> declared.stream().anyMatch(present -> present.isPresent(annotation)))
                .map(annotation -> "@" + annotation.getSimpleName())
                .toList();
        if (!ignored.isEmpty()) {
            problems.accept("A @KeyOf method runs no script, and gives a key of its interface. Remove "
                    + String.join(" and ", ignored) + ".");
        }
        List<String> names = SharedKeys.of(type, method).stream().map(Key::name).toList();
        String name = keyOf(method);
        boolean known = names.stream().anyMatch(shared -> shared.equals(name));
        if (!known) {
            problems.accept(type.getSimpleName() + " has no key named '" + name + "'. "
                    + (names.isEmpty()
                            ? "Give a @Key of the interface or of a method that name."
                            : "Its keys are " + String.join(", ", names) + "."));
        }
        List<String> templates =
                ranked(type, method).anyMatch(key -> key.getString("name").equals(name))
                        ? List.of()
                        : ofMethods(type).stream()
                                .filter(key -> key.name().equals(name))
                                .map(Key::value)
                                .distinct()
                                .sorted()
                                .toList();
        if (templates.size() > 1) {
            problems.accept("The methods give the key '" + name + "' different templates: "
                    + String.join(" and ", templates) + ". Give the one that you mean a name of its own.");
        }
        return known && ignored.isEmpty() && templates.size() < 2;
    }

    static void checkKeyOfResult(MethodSignature signature, KeySpec key, Consumer<String> problems) {
        ValueType result = signature.result();
        boolean list = result.declaredClass() == List.class;
        Class<?> each = (list ? result.element() : result).declaredClass();
        if (signature.isSuspending()) {
            problems.accept("A @KeyOf function does not wait for Redis. Remove suspend.");
        } else if (list != key.spreads() || (each != String.class && each != byte[].class)) {
            problems.accept("The template of '" + key.name() + "' gives "
                    + (key.spreads()
                            ? "a key for each element, so return List<String> or List<byte[]>"
                            : "one key, so return String or byte[]")
                    + ", not " + result + ".");
        }
    }
}
