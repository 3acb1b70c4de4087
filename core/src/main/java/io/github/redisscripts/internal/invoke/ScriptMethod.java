package io.github.redisscripts.internal.invoke;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.RedisScriptException;
import io.github.redisscripts.internal.check.DeploymentKind;
import io.github.redisscripts.internal.codec.arguments.Binder;
import io.github.redisscripts.internal.codec.arguments.RequestIdentity;
import io.github.redisscripts.internal.contract.Guarantee;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.definition.Definition;
import io.github.redisscripts.internal.execution.CallPlan;
import io.github.redisscripts.internal.execution.CallResult;
import io.github.redisscripts.internal.execution.Claim;
import io.github.redisscripts.internal.execution.PinnedMaster;
import io.github.redisscripts.internal.execution.Probe;
import io.github.redisscripts.internal.execution.Request;
import io.github.redisscripts.internal.execution.ScriptClient;
import io.github.redisscripts.internal.execution.receipts.Receipts;
import io.github.redisscripts.internal.program.Program;
import io.micrometer.observation.Observation;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * All that a call of one method needs, fixed at startup: bind, send, decode.
 *
 * @param receipts null unless the method runs exactly once
 * @param scope the scope of its request id; empty if it has no request id
 * @param master where its calls without keys go; null except in a proxy of {@code onEachMaster}
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record ScriptMethod(
        Definition definition,
        ScriptClient client,
        CallPlan plan,
        Duration timeout,
        KeyPrefix keyPrefix,
        @Nullable Receipts receipts,
        byte[] scope,
        MethodResults results,
        CallObserver observer,
        @Nullable PinnedMaster master) {

    /** Stands for no timeout. It is still small enough to add to {@code System.nanoTime()}. */
    private static final Duration NEVER = Duration.ofDays(36_500);

    /** @param defaultTimeout the timeout of the connection factory */
    static ScriptMethod of(
            Definition definition,
            Deployment deployment,
            Duration defaultTimeout,
            Settings settings,
            ApplicationObjects objects) {
        Probe probe = objects.probe();
        MethodContract contract = definition.contract();
        Guarantee guarantee = contract.guarantee();
        Duration timeout =
                requireNonNullElse(contract.timeout(), requireNonNullElse(settings.timeout(), defaultTimeout));
        Duration limit = timeout.isZero() || timeout.isNegative() || timeout.compareTo(NEVER) > 0 ? NEVER : timeout;
        Receipts receipts = receiptsOf(guarantee, deployment, settings, limit);
        String application = settings.libraryOwner();
        Program.AsFunction function =
                application != null ? new Program.AsFunction(application, contract.name(), contract.readOnly()) : null;
        Program program = new Program(
                definition.script(),
                definition.edits(),
                contract.exactNumbers(),
                receipts != null ? receipts.wrapper(guarantee.replicas() > 0) : null,
                function,
                probe != null);
        Guarantee.CallerId id = guarantee.callerId();
        return new ScriptMethod(
                definition,
                deployment.client(),
                new CallPlan(program, effectOf(definition), guarantee.replicas(), limit.toNanos(), probe),
                timeout,
                new KeyPrefix(settings.keyPrefixOrEmpty()),
                receipts,
                id != null ? id.scope().getBytes(UTF_8) : new byte[0],
                new MethodResults(definition, program),
                new CallObserver(definition, objects, settings.slowThreshold()),
                null);
    }

    ScriptMethod on(PinnedMaster pinned) {
        return new ScriptMethod(
                definition, client, plan, timeout, keyPrefix, receipts, scope, results, observer, pinned);
    }

    private static @Nullable Receipts receiptsOf(
            Guarantee guarantee, Deployment deployment, Settings settings, Duration timeout) {
        if (guarantee.kind() != Guarantee.Kind.EXACTLY_ONCE) {
            return null;
        }
        String prefix = settings.keyPrefixOrEmpty() + settings.receiptPrefix();
        Guarantee.CallerId id = guarantee.callerId();
        return id != null
                ? new Receipts(
                        deployment.receiptGuard(),
                        deployment.spentReceipts(),
                        prefix,
                        id.keep(),
                        !settings.allowEviction())
                : new Receipts(
                        deployment.receiptGuard(),
                        deployment.spentReceipts(),
                        prefix,
                        Receipts.keepFor(timeout),
                        false);
    }

    private static CallPlan.Effect effectOf(Definition definition) {
        return switch (definition.contract().guarantee().kind()) {
            case AT_MOST_ONCE, EXACTLY_ONCE -> CallPlan.Effect.WRITE;
            case IDEMPOTENT -> CallPlan.Effect.IDEMPOTENT_WRITE;
            case READ_ONLY -> definition.writesNothing() ? CallPlan.Effect.PROVED_READ : CallPlan.Effect.DECLARED_READ;
        };
    }

    String name() {
        return definition.contract().name();
    }

    Program program() {
        return plan.program();
    }

    boolean needsNoEviction() {
        return receipts != null && receipts.needsNoEviction();
    }

    boolean needsOneSlot() {
        return definition.target() != DeploymentKind.STANDALONE;
    }

    /** @throws InvalidScriptArgumentException when the arguments cannot be sent */
    Request bind(@Nullable Object[] parameters) {
        Request request = null;
        try {
            Binder.Bound bound = definition.binder().bind(parameters);
            List<byte[]> values = keyPrefix.apply(bound.values(), bound.keyCount());
            Claim.Source claims = receipts != null ? claimsOf(receipts, bound, values) : null;
            request = new Request(plan, values, bound.keyCount(), claims, bound.keyCount() == 0 ? master : null);
            if (needsOneSlot()) {
                SlotCheck.ofCall(request, definition);
            }
            return request;
        } catch (InvalidScriptArgumentException ex) {
            observer.stop(observer.start(null), null, ex);
            throw request != null ? withKeys(ex, request.keys()) : ex;
        }
    }

    private Claim.Source claimsOf(Receipts source, Binder.Bound bound, List<byte[]> values) {
        if (bound.keyCount() == 0) {
            throw new InvalidScriptArgumentException(
                    definition.subject()
                            + " was not sent: its spread of keys is empty, and a receipt is kept beside a key.",
                    null);
        }
        RequestIdentity id = bound.identity();
        return id == null
                ? source.generated(values.get(0))
                : source.of(new Receipts.CallersRequest(
                        scope,
                        keyPrefix.apply(id.name().key()),
                        id.name().id(),
                        id.fingerprint(),
                        results.signature(),
                        id.olderFingerprint()));
    }

    @Nullable Object execute(Request request) {
        long started = System.nanoTime();
        Observation observation = observer.start(null);
        CallResult result = client.execute(request);
        observer.noteDuration(started);
        return finish(request, result, observation);
    }

    /** @param parent the observation to continue, when it is not the current thread's */
    CompletableFuture<@Nullable Object> submit(Request request, @Nullable Observation parent) {
        long started = System.nanoTime();
        Observation observation = observer.start(parent);
        CompletableFuture<@Nullable Object> future = new CompletableFuture<>();
        Runnable cancel = client.submit(request, results.mayBlock(), result -> {
            try {
                observer.noteDuration(started);
                future.complete(finish(request, result, observation));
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
    @Nullable Object finish(Request request, CallResult result, @Nullable Observation observation) {
        Object reply = results.replyIn(result);
        Object value;
        try {
            value = results.valueOf(request, result, reply);
        } catch (RuntimeException ex) {
            observer.stop(observation, reply, ex);
            throw ex instanceof RedisScriptException own ? withKeys(own, request.keys()) : ex;
        }
        observer.stop(observation, reply, null);
        return value;
    }

    /**
     * Adds the keys to an exception. Call this after the observation has stopped, so that the observation's handlers
     * see no key.
     */
    static RedisScriptException withKeys(RedisScriptException exception, List<byte[]> keys) {
        return exception.initKeys(
                keys.stream().map(key -> new String(key, UTF_8)).toList());
    }
}
