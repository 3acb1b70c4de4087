package io.github.redisscripts.invoke;

import static java.util.Objects.requireNonNull;

import kotlin.coroutines.Continuation;
import kotlin.coroutines.intrinsics.IntrinsicsKt;
import kotlinx.coroutines.JobKt;
import kotlinx.coroutines.reactor.MonoKt;
import org.jspecify.annotations.Nullable;

/** Suspends a Kotlin coroutine until its call ends. Awaiting a {@code Mono} passes on its cancellation and context. */
final class CoroutineAdapter implements CallAdapter {

    private final MonoAdapter mono;

    private CoroutineAdapter(ScriptMethod method) {
        this.mono = new MonoAdapter(method);
    }

    /** Returns the interface, so that callers do not load this class, which needs Kotlin. */
    static CallAdapter of(ScriptMethod method) {
        return new CoroutineAdapter(method);
    }

    @Override
    @SuppressWarnings("unchecked")
    public @Nullable Object call(@Nullable Object[] parameters) {
        var continuation = (Continuation<@Nullable Object>) requireNonNull(parameters[parameters.length - 1]);
        // Awaiting subscribes before it looks for cancellation, and that would send the call.
        JobKt.ensureActive(continuation.getContext());
        Object result = MonoKt.awaitSingleOrNull(mono.call(parameters), continuation);
        if (result == IntrinsicsKt.getCOROUTINE_SUSPENDED()) {
            return result;
        }
        // The reply came before the coroutine could suspend. Resume the continuation anyway: it always takes a boxed
        // value class, while a direct return would have to follow the compiler's rules for unboxing.
        IntrinsicsKt.intercepted(continuation).resumeWith(result);
        return IntrinsicsKt.getCOROUTINE_SUSPENDED();
    }
}
