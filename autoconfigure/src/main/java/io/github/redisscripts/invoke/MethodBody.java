package io.github.redisscripts.invoke;

import io.github.redisscripts.contract.types.MethodSignature;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;
import org.springframework.util.ReflectionUtils;

/** What a proxy does when one of its methods is called. */
interface MethodBody {

    @Nullable Object invoke(Object proxy, @Nullable Object[] parameters) throws Throwable;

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
