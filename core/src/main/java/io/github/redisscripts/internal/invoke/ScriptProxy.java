package io.github.redisscripts.internal.invoke;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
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

    /** A proxy that takes its method bodies from another proxy at the first call. */
    public static <T> T deferred(Class<T> type, Supplier<T> other) {
        return of(type, () -> ((ScriptProxy) Proxy.getInvocationHandler(other.get())).source.get());
    }

    static <T> T of(Class<T> type, Supplier<Map<Method, MethodBody>> bodies) {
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
