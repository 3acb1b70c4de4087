package io.github.redisscripts.invoke;

import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.check.Target;
import io.github.redisscripts.codec.Binder;
import io.github.redisscripts.contract.MethodContract;
import io.github.redisscripts.definition.Definition;
import io.github.redisscripts.execution.CallResult;
import io.github.redisscripts.execution.Operation;
import io.github.redisscripts.execution.Request;
import io.github.redisscripts.execution.ScriptClient;
import io.github.redisscripts.program.Program;
import io.micrometer.observation.Observation;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** All that a call of one method needs, fixed at startup: bind, send, decode. */
final class ScriptMethod {

    /** Far off, and safe to add to {@code System.nanoTime()}. */
    private static final Duration NEVER = Duration.ofDays(36_500);

    private final Definition definition;
    private final ScriptClient client;
    private final Operation operation;
    private final Duration timeout;
    private final CallObserver observer;

    /** @param defaultTimeout that of the connection factory */
    ScriptMethod(
            Definition definition,
            ScriptClient client,
            Duration defaultTimeout,
            Settings settings,
            Telemetry telemetry) {
        MethodContract contract = definition.contract();
        String application = settings.functionsOf();
        Program program = Program.of(
                definition.script(),
                definition.source(),
                application != null ? new Program.AsFunction(application, contract.name(), contract.readOnly()) : null);
        this.definition = definition;
        this.client = client;
        this.timeout = requireNonNullElse(contract.timeout(), requireNonNullElse(settings.timeout(), defaultTimeout));
        Duration limit = timeout.isZero() || timeout.isNegative() || timeout.compareTo(NEVER) > 0 ? NEVER : timeout;
        this.operation = new Operation(program, effectOf(definition), limit.toNanos());
        this.observer = new CallObserver(definition, telemetry);
    }

    private static Operation.Effect effectOf(Definition definition) {
        return switch (definition.contract().guarantee().kind()) {
            case AT_MOST_ONCE, EXACTLY_ONCE -> Operation.Effect.WRITE;
            case IDEMPOTENT -> Operation.Effect.IDEMPOTENT_WRITE;
            case READ_ONLY ->
                definition.writesNothing() ? Operation.Effect.PROVED_READ : Operation.Effect.DECLARED_READ;
        };
    }

    Definition definition() {
        return definition;
    }

    ScriptClient client() {
        return client;
    }

    Operation operation() {
        return operation;
    }

    Program program() {
        return operation.program();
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
            Request request = new Request(operation, bound.values(), bound.keyCount());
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
        CallResult result = client.execute(request);
        observer.noteDuration(started);
        return finish(result, observation);
    }

    /** @param parent the observation to continue, when it is not the current thread's */
    CompletableFuture<@Nullable Object> submit(Request request, @Nullable Observation parent) {
        long started = System.nanoTime();
        Observation observation = observer.start(parent);
        CompletableFuture<@Nullable Object> future = new CompletableFuture<>();
        Runnable cancel = client.submit(request, result -> {
            try {
                observer.noteDuration(started);
                future.complete(finish(result, observation));
            } catch (RuntimeException | Error ex) {
                future.completeExceptionally(ex);
            }
        });
        // However the caller ends the future (cancel, orTimeout), the call must not be sent afterwards.
        future.handle((value, failure) -> {
            cancel.run();
            return true;
        });
        return future;
    }

    /** Returns the method's result, or throws its exception. */
    @Nullable Object finish(CallResult result, @Nullable Observation observation) {
        Object reply = result instanceof CallResult.Replied replied ? replied.reply() : statusOf(result);
        Object value;
        try {
            if (reply == null && !(result instanceof CallResult.Replied)) {
                throw ScriptErrors.of(result, definition, program());
            }
            value = definition.decoder().decode(reply);
        } catch (RuntimeException ex) {
            observer.stop(observation, reply, ex);
            throw ex;
        }
        observer.stop(observation, reply, null);
        return value;
    }

    /** The reply that an error stands for, if the script returned it and the method declares it as a status. */
    private @Nullable Object statusOf(CallResult result) {
        return result instanceof CallResult.Failed failed && failed.how() == CallResult.Failed.How.RETURNED
                ? definition.decoder().tupleOfError(failed.error())
                : null;
    }
}
