package io.github.redisscripts.internal.invoke;

import io.github.redisscripts.internal.definition.KeyDefinition;
import io.github.redisscripts.internal.definition.ReceiptOfDefinition;
import io.github.redisscripts.internal.execution.ScriptClient;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.util.Assert;

/** One interface, read and deployed. */
record ScriptInterface(
        Class<?> type,
        List<ScriptMethod> methods,
        List<KeyDefinition> keys,
        List<ReceiptOfDefinition> finders,
        String keyPrefix) {

    Object newProxy() {
        return proxyOf(methods);
    }

    List<Object> onEachMaster() {
        Assert.state(!methods.isEmpty(), () -> type.getSimpleName() + " has no script to run on each master");
        ScriptClient client = methods.get(0).client();
        Assert.state(
                !client.dispatcher().isProxy(),
                "onEachMaster cannot be used behind a proxy, which hides the masters (redis-scripts.target=proxy)");
        long longest = methods.stream()
                .mapToLong(method -> method.plan().timeoutNanos())
                .max()
                .orElseThrow();
        return client.masters(longest).stream()
                .map(master -> proxyOf(
                        methods.stream().map(method -> method.on(master)).toList()))
                .toList();
    }

    private Object proxyOf(List<ScriptMethod> scripts) {
        Map<Method, MethodBody> bodies = new HashMap<>();
        keys.forEach(key -> bodies.put(key.contract().method(), MethodBody.ofKey(key, new KeyPrefix(keyPrefix))));
        finders.forEach(finder -> bodies.put(finder.method(), ReceiptFinder.of(finder, scripts)));
        scripts.forEach(method -> bodies.put(method.definition().contract().method(), MethodBody.of(method)));
        for (Method method : type.getMethods()) {
            bodies.computeIfAbsent(method, MethodBody::declaredFor);
        }
        return ScriptProxy.of(type, () -> bodies);
    }
}
