package io.github.redisscripts.invoke;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** The object behind a script interface: one body for each method, chosen at startup. */
final class ScriptProxy implements InvocationHandler {

    private static final Object[] NO_PARAMETERS = {};

    private final Map<Method, MethodBody> bodies = new HashMap<>();

    private ScriptProxy(Class<?> type, List<ScriptMethod> methods) {
        for (ScriptMethod method : methods) {
            CallAdapter adapter = CallAdapter.of(method);
            bodies.put(method.definition().contract().method(), (proxy, parameters) -> adapter.call(parameters));
        }
        for (Method method : type.getMethods()) {
            bodies.computeIfAbsent(method, MethodBody::declaredFor);
        }
        bodies.put(
                ClassUtils.getMethod(Object.class, "equals", Object.class),
                (proxy, parameters) -> proxy == parameters[0]);
        bodies.put(
                ClassUtils.getMethod(Object.class, "hashCode"), (proxy, parameters) -> System.identityHashCode(proxy));
        bodies.put(
                ClassUtils.getMethod(Object.class, "toString"),
                (proxy, parameters) -> "@RedisScript " + type.getName());
    }

    static Object create(Class<?> type, List<ScriptMethod> methods) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, new ScriptProxy(type, methods));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] parameters)
            throws Throwable {
        return requireNonNull(bodies.get(method)).invoke(proxy, parameters != null ? parameters : NO_PARAMETERS);
    }
}
