package io.github.redisscripts.invoke;

import io.github.redisscripts.InvalidScriptArgumentException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Makes a call, and returns it in the shape that its method declares. Arguments are bound on the caller's thread. */
interface CallAdapter {

    @Nullable Object call(@Nullable Object[] parameters);

    static CallAdapter of(ScriptMethod method) {
        return switch (method.definition().contract().result().shape()) {
            case BLOCKING -> parameters -> method.execute(method.bind(parameters));
            case CALL -> parameters -> new BoundCall<>(method, method.bind(parameters));
            case FUTURE -> parameters -> future(method, parameters);
            case MONO -> new MonoAdapter(method);
            case SUSPENDING -> CoroutineAdapter.of(method);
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
}
