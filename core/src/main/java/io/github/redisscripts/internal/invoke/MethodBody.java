package io.github.redisscripts.internal.invoke;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.internal.codec.arguments.Binder;
import io.github.redisscripts.internal.contract.types.MethodSignature;
import io.github.redisscripts.internal.contract.types.ValueType;
import io.github.redisscripts.internal.definition.KeyDefinition;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;
import org.springframework.util.ReflectionUtils;

/** What a proxy does when one of its methods is called. */
interface MethodBody {

    @Nullable Object invoke(Object proxy, @Nullable Object[] parameters) throws Throwable;

    /**
     * Makes the call, and returns it in the shape that the method declares. Arguments are bound on the caller's thread.
     */
    static MethodBody of(ScriptMethod method) {
        return switch (method.definition().contract().result().shape()) {
            case BLOCKING -> (proxy, parameters) -> method.execute(method.bind(parameters));
            case CALL -> (proxy, parameters) -> new BoundCall<>(method, method.bind(parameters));
            case FUTURE -> (proxy, parameters) -> future(method, parameters);
            case MONO -> new MonoAdapter(method);
            case SUSPENDING -> new CoroutineAdapter(new MonoAdapter(method));
        };
    }

    /** A bad argument fails the future, as every other error does. */
    private static CompletableFuture<?> future(ScriptMethod method, @Nullable Object[] parameters) {
        try {
            return method.submit(method.bind(parameters), null);
        } catch (InvalidScriptArgumentException ex) {
            return CompletableFuture.failedFuture(ex);
        }
    }

    /** The body of a {@code @KeyOf} method. It fills the template and adds the prefix as the call of a script does. */
    static MethodBody ofKey(KeyDefinition definition, KeyPrefix prefix) {
        ValueType result = definition.contract().result().value();
        boolean spreads = result.is(List.class);
        boolean binary = (spreads ? result.element() : result).is(byte[].class);
        return (proxy, parameters) -> {
            Binder.Bound bound = definition.binder().bind(parameters);
            List<Object> keys = bound.values().subList(0, bound.keyCount()).stream()
                    .map(prefix::apply)
                    .map(key -> binary ? key : textOf(key, definition))
                    .toList();
            return spreads ? keys : keys.get(0);
        };
    }

    private static Object textOf(byte[] key, KeyDefinition definition) {
        String text = new String(key, UTF_8);
        if (!Arrays.equals(text.getBytes(UTF_8), key)) {
            throw new InvalidScriptArgumentException(
                    definition.contract().name() + " gives a key that is not UTF-8. Return byte[] in place of String.",
                    null);
        }
        return text;
    }

    /** The body that the interface itself gives the method, if it has one. */
    static @Nullable MethodBody declaredFor(Method method) {
        if (method.isDefault()) {
            return ofDefault(method);
        }
        Method separate = MethodSignature.separateBodyOf(method);
        return separate != null ? ofStatic(separate) : null;
    }

    private static MethodBody ofDefault(Method method) {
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

    private static MethodBody ofStatic(Method body) {
        ReflectionUtils.makeAccessible(body);
        return (proxy, parameters) -> {
            try {
                return body.invoke(null, ObjectUtils.addObjectToArray(parameters, proxy, 0));
            } catch (InvocationTargetException ex) {
                throw ex.getTargetException();
            }
        };
    }
}
