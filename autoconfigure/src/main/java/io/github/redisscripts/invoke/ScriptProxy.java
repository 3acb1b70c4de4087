package io.github.redisscripts.invoke;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.redis.Request;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Mono;

/** The object behind a script interface: one handler for each method, chosen at startup. */
final class ScriptProxy implements InvocationHandler {

    /** Where Reactor's context holds the current observation. */
    private static final String OBSERVATION_KEY = "micrometer.observation";

    private static final Object[] NO_PARAMETERS = {};

    private final Map<Method, Handler> handlers = new HashMap<>();

    private ScriptProxy(Class<?> type, List<ScriptMethod> plans) {
        for (ScriptMethod plan : plans) {
            handlers.put(plan.definition().contract().method(), handlerOf(plan));
        }
        for (Method method : type.getMethods()) {
            if (method.isDefault()) {
                handlers.put(method, bodyOf(method));
            }
        }
        handlers.put(
                ClassUtils.getMethod(Object.class, "equals", Object.class),
                (proxy, parameters) -> proxy == parameters[0]);
        handlers.put(
                ClassUtils.getMethod(Object.class, "hashCode"), (proxy, parameters) -> System.identityHashCode(proxy));
        handlers.put(
                ClassUtils.getMethod(Object.class, "toString"),
                (proxy, parameters) -> "@RedisScript " + type.getName());
    }

    static Object create(Class<?> type, List<ScriptMethod> plans) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, new ScriptProxy(type, plans));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] parameters)
            throws Throwable {
        return requireNonNull(handlers.get(method)).invoke(proxy, parameters != null ? parameters : NO_PARAMETERS);
    }

    private static Handler handlerOf(ScriptMethod plan) {
        return switch (plan.definition().contract().result().shape()) {
            case BLOCKING -> (proxy, parameters) -> plan.execute(plan.bind(parameters));
            case CALL -> (proxy, parameters) -> new BoundCall<>(plan, plan.bind(parameters));
            case FUTURE -> signalling(plan, request -> plan.submit(request, null), CompletableFuture::failedFuture);
            case MONO -> signalling(plan, request -> mono(plan, request), Mono::error);
        };
    }

    /** An async method reports a bad argument the way it reports everything else. */
    private static Handler signalling(
            ScriptMethod plan, Function<Request, Object> send, Function<Throwable, Object> refuse) {
        return (proxy, parameters) -> {
            Request request;
            try {
                request = plan.bind(parameters);
            } catch (InvalidScriptArgumentException ex) {
                return refuse.apply(ex);
            }
            return send.apply(request);
        };
    }

    private static Mono<Object> mono(ScriptMethod plan, Request request) {
        return Mono.create(sink -> {
            CompletableFuture<@Nullable Object> future =
                    plan.submit(request, sink.contextView().getOrDefault(OBSERVATION_KEY, null));
            sink.onCancel(() -> future.cancel(false));
            future.whenComplete((value, failure) -> {
                if (failure == null) {
                    sink.success(value);
                } else if (!future.isCancelled()) {
                    sink.error(failure);
                }
            });
        });
    }

    private static Handler bodyOf(Method method) {
        Class<?> declaring = method.getDeclaringClass();
        if (Modifier.isPublic(declaring.getModifiers())) {
            return (proxy, parameters) -> InvocationHandler.invokeDefault(proxy, method, parameters);
        }
        // invokeDefault cannot reach into an interface that is not public.
        try {
            MethodHandle body = MethodHandles.privateLookupIn(declaring, MethodHandles.lookup())
                    .unreflectSpecial(method, declaring)
                    .asFixedArity()
                    .asSpreader(Object[].class, method.getParameterCount())
                    .asType(MethodType.methodType(Object.class, Object.class, Object[].class));
            return (proxy, parameters) -> (Object) body.invokeExact(proxy, parameters);
        } catch (IllegalAccessException ex) {
            throw new IllegalStateException(
                    "Cannot call " + method + ". Make its interface public, or open its package", ex);
        }
    }

    private interface Handler {
        @Nullable Object invoke(Object proxy, @Nullable Object[] parameters) throws Throwable;
    }
}
