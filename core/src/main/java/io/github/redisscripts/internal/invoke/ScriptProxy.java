package io.github.redisscripts.internal.invoke;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.definition.KeyDefinition;
import io.github.redisscripts.internal.definition.ReceiptOfDefinition;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The object behind a script interface: one body for each method, chosen at startup. */
public final class ScriptProxy implements InvocationHandler {

    private static final Object[] NO_PARAMETERS = {};

    private final Class<?> type;
    private final Supplier<Map<Method, MethodBody>> source;
    private volatile @Nullable Map<Method, MethodBody> bodies;

    private ScriptProxy(Class<?> type, Supplier<Map<Method, MethodBody>> source) {
        this.type = type;
        this.source = source;
    }

    static Object create(
            Class<?> type,
            List<ScriptMethod> methods,
            List<KeyDefinition> keys,
            List<ReceiptOfDefinition> finders,
            String keyPrefix) {
        Map<Method, MethodBody> bodies = new HashMap<>();
        keys.forEach(key -> bodies.put(key.contract().method(), MethodBody.ofKey(key, new KeyPrefix(keyPrefix))));
        finders.forEach(finder -> bodies.put(finder.method(), ReceiptFinder.of(finder, methods)));
        methods.forEach(method -> bodies.put(method.definition().contract().method(), MethodBody.of(method)));
        for (Method method : type.getMethods()) {
            bodies.computeIfAbsent(method, MethodBody::declaredFor);
        }
        return proxyOf(type, () -> bodies);
    }

    /** A proxy that takes the bodies of another at its first call. */
    public static <T> T deferred(Class<T> type, Supplier<T> other) {
        return proxyOf(type, () -> ((ScriptProxy) Proxy.getInvocationHandler(other.get())).source.get());
    }

    private static <T> T proxyOf(Class<T> type, Supplier<Map<Method, MethodBody>> bodies) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, new ScriptProxy(type, bodies)));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] parameters)
            throws Throwable {
        @Nullable Object[] given = parameters != null ? parameters : NO_PARAMETERS;
        if (method.getDeclaringClass() == Object.class) {
            return switch (method.getName()) {
                case "equals" -> proxy == given[0];
                case "hashCode" -> System.identityHashCode(proxy);
                default -> "@RedisScript " + type.getName();
            };
        }
        Map<Method, MethodBody> known = bodies;
        if (known == null) {
            known = source.get();
            bodies = known;
        }
        return requireNonNull(known.get(method)).invoke(proxy, given);
    }
}
