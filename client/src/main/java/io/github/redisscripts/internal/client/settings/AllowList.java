package io.github.redisscripts.internal.client.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.core.NativeDetector;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.util.function.ThrowingSupplier;

/** Refuses each setting and override that {@code settings.txt} does not allow. That file's header has the rules. */
final class AllowList {

    static final ClassPathResource FILE = new ClassPathResource("settings.txt", AllowList.class);
    static final AllowList CLIENTS = new AllowList(
            ThrowingSupplier.of(() -> FILE.getContentAsString(UTF_8)).get());

    /** Ends the comparison of objects that refer to each other. */
    private static final int COMPARED_DEPTH = 4;

    private final Map<String, Map<String, Verdict>> types;
    private final Set<String> running;
    private final Set<String> accepted;

    private AllowList(Map<String, Map<String, Verdict>> types, Set<String> running, Set<String> accepted) {
        this.types = types;
        this.running = running;
        this.accepted = accepted;
    }

    AllowList(String text) {
        this(new LinkedHashMap<>(), new HashSet<>(), Set.of());
        Map<String, Verdict> verdicts = new LinkedHashMap<>();
        for (String line : text.lines().toList()) {
            if (line.isBlank() || line.strip().startsWith("#")) {
                continue;
            }
            List<String> words = List.of(line.strip().split(" ", -1));
            if (line.startsWith(" ")) {
                for (String name : words.subList(1, words.size())) {
                    verdicts.put(name, Verdict.valueOf(words.get(0).toUpperCase(Locale.ROOT)));
                }
            } else {
                verdicts = new LinkedHashMap<>();
                types.put(words.get(0), verdicts);
                if (words.contains("running")) {
                    running.add(words.get(0));
                }
            }
        }
    }

    /** Also allows these settings, such as {@code ClientOptions.newOption}, where the list has no verdict on them. */
    AllowList accepting(Collection<String> settings) {
        return new AllowList(types, running, Set.copyOf(settings));
    }

    Set<String> typeNames() {
        return types.keySet();
    }

    boolean isRunning(Class<?> type) {
        return running.contains(type.getName());
    }

    @Nullable Verdict verdictOn(Class<?> type, String name) {
        Verdict own = types.getOrDefault(type.getName(), Map.of()).get(name);
        return own != null || type.getSuperclass() == null ? own : verdictOn(type.getSuperclass(), name);
    }

    /** Checks an implementation of a listed interface. */
    <T> void checkGetters(Class<T> type, T settings, T defaults) {
        for (Method getter : gettersOf(type)) {
            if (!allows(type, getter.getName())
                    && !alike(
                            ReflectionUtils.invokeMethod(getter, settings),
                            ReflectionUtils.invokeMethod(getter, defaults),
                            COMPARED_DEPTH)) {
                String setting = StringUtils.uncapitalize(getter.getName().replaceFirst("^(get|is)", ""));
                throw refusal(type, getter.getName(), "its " + type.getSimpleName() + " sets " + setting);
            }
        }
    }

    /** Checks an object of a listed class whose constructor without parameters gives the defaults. */
    void check(Object settings) {
        check(settings, () -> BeanUtils.instantiateClass(listedClassOf(settings)));
    }

    /** Checks an object of a listed class. The defaults are made only if they are needed. */
    void check(Object settings, Supplier<?> defaults) {
        Class<?> type = listedClassOf(settings);
        checkOverrides(ClassUtils.getUserClass(settings), type);
        SingletonSupplier<?> standard = SingletonSupplier.of(defaults);
        for (Field field : fieldsOf(type)) {
            if (!allows(type, field.getName())
                    && (!isRunning(type) || hasSetter(field))
                    && !alikeIn(field, settings, standard.obtain(), COMPARED_DEPTH)) {
                throw refusal(type, field.getName(), "its " + type.getSimpleName() + " sets " + field.getName());
            }
        }
    }

    private Class<?> listedClassOf(Object settings) {
        for (Class<?> type = settings.getClass(); type != null; type = type.getSuperclass()) {
            if (types.containsKey(type.getName())) {
                return type;
            }
        }
        throw new UnreadableFactoryException(
                "it has settings in a " + settings.getClass().getName());
    }

    private void checkOverrides(Class<?> subclass, Class<?> listed) {
        for (Class<?> type = subclass; type != listed; type = requireNonNull(type.getSuperclass())) {
            for (Method method : methodsOf(type, NativeDetector.inNativeImage())) {
                Method replaced = ReflectionUtils.findMethod(listed, method.getName(), method.getParameterTypes());
                if (replaced != null && needsVerdict(replaced) && !allows(listed, method.getName())) {
                    throw refusal(listed, method.getName(), type.getName() + " overrides " + method.getName());
                }
            }
        }
    }

    /** Without a hint, a native image says that a class has no methods. */
    static Method[] methodsOf(Class<?> subclass, boolean nativeImage) {
        Method[] methods = subclass.getDeclaredMethods();
        if (nativeImage && methods.length == 0) {
            throw new UnreadableFactoryException("the native image does not show which methods " + subclass.getName()
                    + " overrides. Register its declared methods for reflection");
        }
        return methods;
    }

    private boolean allows(Class<?> type, String name) {
        Verdict verdict = verdictOn(type, name);
        return verdict != null ? verdict != Verdict.REFUSED : accepted.contains(qualified(type, name));
    }

    /** Whether a subclass could change something by overriding this method. What a setter leaves is checked anyway. */
    static boolean needsVerdict(Method method) {
        int modifiers = method.getModifiers();
        return (Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers))
                && !Modifier.isStatic(modifiers)
                && !Modifier.isFinal(modifiers)
                && !method.getName().matches("set[A-Z].*")
                && !ReflectionUtils.isObjectMethod(method);
    }

    static List<Method> gettersOf(Class<?> type) {
        return Stream.of(type.getMethods())
                .filter(method -> method.getParameterCount() == 0
                        && needsVerdict(method)
                        && method.getName().matches("(get|is)[A-Z].*"))
                .toList();
    }

    static List<Field> fieldsOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        ReflectionUtils.doWithFields(
                type, fields::add, field -> !Modifier.isStatic(field.getModifiers()) && !field.isSynthetic());
        return fields;
    }

    /** Whether the field has a setter on its own class, or on that class's builder. */
    private static boolean hasSetter(Field field) {
        Class<?> owner = field.getDeclaringClass();
        Set<String> names = Set.of(field.getName(), "set" + StringUtils.capitalize(field.getName()));
        return Stream.concat(Stream.of(owner), Stream.of(owner.getClasses()))
                .flatMap(type -> Stream.of(type.getMethods()))
                .anyMatch(method -> method.getParameterCount() > 0 && names.contains(method.getName()));
    }

    /** Many defaults are new objects with no {@code equals}, so such objects are compared field by field. */
    private static boolean alike(@Nullable Object one, @Nullable Object other, int depth) {
        if (Objects.deepEquals(one, other)) {
            return true;
        }
        return one != null
                && other != null
                && depth > 0
                && one.getClass() == other.getClass()
                && !one.getClass().isArray()
                && fieldsOf(one.getClass()).stream().allMatch(field -> alikeIn(field, one, other, depth - 1));
    }

    private static boolean alikeIn(Field field, Object one, Object other, int depth) {
        return field.trySetAccessible()
                && alike(ReflectionUtils.getField(field, one), ReflectionUtils.getField(field, other), depth);
    }

    private static String qualified(Class<?> type, String name) {
        return type.getSimpleName() + "." + name;
    }

    private UnreadableFactoryException refusal(Class<?> type, String name, String fact) {
        if (name.matches("get(Password|Username)")) {
            return new UnreadableFactoryException(
                    fact + ", and scripts would not follow a change of this setting. For a token that is"
                            + " renewed, give a LettuceClientConfiguration a RedisCredentialsProviderFactory");
        }
        if (verdictOn(type, name) == null) {
            return new UnreadableFactoryException(fact + ", which this version of Redis Scripts does not know. "
                    + "If it does not change the server, the user, the security or the keys, add "
                    + qualified(type, name) + " to redis-scripts.accept-settings");
        }
        return new UnreadableFactoryException(fact + ", which scripts do not support"
                + (accepted.contains(qualified(type, name)) ? ", even with redis-scripts.accept-settings" : ""));
    }

    enum Verdict {
        HONOURED,
        IRRELEVANT,
        REFUSED
    }
}
