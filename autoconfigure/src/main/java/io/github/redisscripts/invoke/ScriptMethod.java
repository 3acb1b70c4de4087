package io.github.redisscripts.invoke;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.check.Target;
import io.github.redisscripts.codec.Binder;
import io.github.redisscripts.contract.MethodContract;
import io.github.redisscripts.definition.Definition;
import io.github.redisscripts.redis.Call;
import io.github.redisscripts.redis.ErrorReply;
import io.github.redisscripts.redis.Program;
import io.github.redisscripts.redis.Request;
import io.github.redisscripts.redis.ScriptClient;
import io.github.redisscripts.redis.Undelivered;
import io.micrometer.observation.Observation;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** All that a call of one method needs, fixed at startup: bind, send, decode. */
final class ScriptMethod {

    /** Far off, and safe to add to {@code System.nanoTime()}. */
    private static final Duration NEVER = Duration.ofDays(36_500);

    private final Definition definition;
    private final ScriptClient client;
    private final Program program;
    private final Duration timeout;
    private final long timeoutNanos;
    private final CallObserver observer;

    ScriptMethod(Definition definition, ScriptClient client, Settings settings, Telemetry telemetry) {
        MethodContract contract = definition.contract();
        Program.Traits traits = new Program.Traits(
                contract.readOnly(), contract.idempotent(), definition.script().flags());
        String application = settings.functionsOf();
        this.definition = definition;
        this.client = client;
        this.program = application != null
                ? Program.function(definition.source(), traits, application, contract.name())
                : Program.script(definition.source(), traits);
        this.timeout = Objects.requireNonNullElse(
                contract.timeout(), Objects.requireNonNullElse(settings.timeout(), client.defaultTimeout()));
        this.timeoutNanos =
                (timeout.isZero() || timeout.isNegative() || timeout.compareTo(NEVER) > 0 ? NEVER : timeout).toNanos();
        this.observer = new CallObserver(definition, telemetry);
    }

    Definition definition() {
        return definition;
    }

    ScriptClient client() {
        return client;
    }

    Program program() {
        return program;
    }

    Duration timeout() {
        return timeout;
    }

    CallObserver observer() {
        return observer;
    }

    boolean needsOneSlot() {
        return definition.target() != Target.STANDALONE;
    }

    /** @throws InvalidScriptArgumentException when the arguments cannot be sent */
    Request bind(@Nullable Object[] parameters) {
        try {
            Binder.Bound bound = definition.binder().bind(parameters);
            Request request = new Request(program, bound.values(), bound.keyCount(), timeoutNanos);
            if (needsOneSlot()) {
                SlotCheck.ofCall(request, definition);
            }
            return request;
        } catch (InvalidScriptArgumentException ex) {
            observer.stop(observer.start(null), null, ex);
            throw ex;
        }
    }

    @Nullable Object execute(Request request) {
        long started = System.nanoTime();
        Observation observation = observer.start(null);
        Object result = observation == null
                ? client.execute(request)
                : observer.within(observation, () -> client.execute(request));
        observer.noteDuration(started);
        return finish(result, observation);
    }

    /** @param parent the observation to continue, when it is not the current thread's */
    CompletableFuture<@Nullable Object> submit(Request request, @Nullable Observation parent) {
        long started = System.nanoTime();
        Observation observation = observer.start(parent);
        Call call = observation == null
                ? client.submit(request)
                : observer.within(observation, () -> client.submit(request));
        CompletableFuture<@Nullable Object> future = new CompletableFuture<>();
        call.result().thenAccept(result -> {
            try {
                observer.noteDuration(started);
                future.complete(finish(result, observation));
            } catch (RuntimeException | Error ex) {
                future.completeExceptionally(ex);
            }
        });
        // However the caller ends the future (cancel, orTimeout), the call must not be sent afterwards.
        future.whenComplete((value, failure) -> call.cancel());
        return future;
    }

    /** Returns the method's result, or throws its exception. */
    @Nullable Object finish(@Nullable Object result, @Nullable Observation observation) {
        Object reply = result instanceof ErrorReply error && !error.nested() ? statusOf(error) : result;
        Object value;
        try {
            value = decode(reply);
        } catch (RuntimeException ex) {
            observer.stop(observation, reply, ex);
            throw ex;
        }
        observer.stop(observation, reply, null);
        return value;
    }

    private Object statusOf(ErrorReply error) {
        List<?> tuple =
                ScriptErrors.wasRaised(error) ? null : definition.decoder().tupleOfError(error.text());
        return tuple != null ? tuple : error;
    }

    private @Nullable Object decode(@Nullable Object reply) {
        if (reply instanceof Undelivered undelivered) {
            throw ScriptErrors.of(undelivered, definition);
        }
        if (reply instanceof ErrorReply error) {
            throw ScriptErrors.of(error, definition, program);
        }
        return definition.decoder().decode(reply);
    }
}
