package io.github.redisscripts.transport.settings;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.ThrowingSupplier;

/** Reads what the connection factories and their clients do not publish. */
final class Internals {

    private Internals() {}

    /** The object behind a scoped proxy, whose own fields are empty. */
    static Object targetOf(Object bean) {
        return bean instanceof Advised proxy
                ? targetOf(ThrowingSupplier.of(
                                () -> requireNonNull(proxy.getTargetSource().getTarget()))
                        .get())
                : bean;
    }

    static <T> T field(Object bean, String name, Class<T> type) {
        return type.cast(requireNonNull(new DirectFieldAccessor(targetOf(bean)).getPropertyValue(name), name));
    }

    /** The value of a getter that only some versions of a library have, or null. */
    static @Nullable Object optionalGetter(Class<?> type, String name, Object target) {
        Method getter = ClassUtils.getMethodIfAvailable(type, name);
        return getter != null ? ReflectionUtils.invokeMethod(getter, target) : null;
    }

    /** Refuses a subclass that replaces one of the methods which decide where a factory connects. */
    static void refuseOverrides(Object bean, Class<?> base, String... methods) {
        for (Class<?> type = ClassUtils.getUserClass(targetOf(bean)); type != base; type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                if (List.of(methods).contains(method.getName())) {
                    throw new UnreadableFactoryException(type.getName() + " overrides " + method.getName());
                }
            }
        }
    }
}
