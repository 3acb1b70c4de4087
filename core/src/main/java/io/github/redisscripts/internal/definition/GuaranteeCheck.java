package io.github.redisscripts.internal.definition;

import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.internal.check.DeploymentKind;
import io.github.redisscripts.internal.check.facts.TypedScript;
import io.github.redisscripts.internal.contract.ContractReader;
import io.github.redisscripts.internal.contract.Guarantee;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.contract.types.MethodSignature;
import io.github.redisscripts.internal.lua.LuaScript;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;

/** Refuses a guarantee that the script, the result type, the kind of server or a retry makes impossible. */
final class GuaranteeCheck {

    private static final String UNSAFE_RETRY = "unsafe-retry";
    private static final String RESILIENCE4J = "io.github.resilience4j.retry.annotation.Retry";
    private static final List<String> RETRY_ANNOTATIONS = List.of(
            "org.springframework.resilience.annotation.Retryable",
            "org.springframework.retry.annotation.Retryable",
            RESILIENCE4J);

    private GuaranteeCheck() {}

    static void run(MethodContract contract, TypedScript typed, DeploymentKind target, Consumer<String> problems) {
        LuaScript script = typed.script();
        Guarantee guarantee = contract.guarantee();
        List<String> flags = script.flags();
        boolean noWrites = flags != null && flags.contains("no-writes");
        if (contract.readOnly() && flags != null && !noWrites) {
            problems.accept(
                    "The method is readOnly, so the #!lua line of " + script.name() + " needs flags=no-writes.");
        }
        if (guarantee.kind() == Guarantee.Kind.EXACTLY_ONCE && noWrites) {
            problems.accept("The #!lua line of " + script.name() + " has flags=no-writes, so the receipt of an"
                    + " exactly-once call cannot be written. Remove the flag, or make the method readOnly instead.");
        }
        if (guarantee.kind() == Guarantee.Kind.EXACTLY_ONCE
                && typed.calls().stream().anyMatch(call -> call.name().equals("SELECT"))) {
            problems.accept(script.name() + " calls SELECT, so its outcome would be stored in another database than its"
                    + " receipt. Use a connection factory for that database instead.");
        }
        if (contract.result().inReceipt() && guarantee.callerId() == null) {
            problems.accept(
                    "Only a method with a @RequestId has a Receipt to return. Add one, or return the value alone.");
        }
        if (guarantee.replicas() > 0 && target == DeploymentKind.PROXY) {
            problems.accept("replicas needs WAIT on the connection that ran the script, which a proxy cannot promise."
                    + " Remove replicas, or connect to Redis directly.");
        }
    }

    /** Refuses an annotation that would call again after the script may have run. */
    static void checkRetries(Class<?> type, MethodContract contract, ProblemReport report) {
        if (contract.readOnly() || contract.idempotent() || contract.unchecked().contains(UNSAFE_RETRY)) {
            return;
        }
        String remedy = remedyFor(type, contract.method());
        if (remedy != null && contract.guarantee().callerId() == null) {
            String reason = contract.guarantee().kind() == Guarantee.Kind.EXACTLY_ONCE
                    ? ", since exactlyOnce makes a new id for each call"
                    : "";
            report.error(
                    UNSAFE_RETRY,
                    contract.name(),
                    null,
                    "A retry could run the script twice" + reason + ". Add a @RequestId. " + remedy);
        }
        // The body of a default method may call any method of the interface, and with a new request id each time.
        for (Method method : type.getMethods()) {
            String ofBody =
                    MethodSignature.hasBody(method) && !method.isBridge() && !Modifier.isStatic(method.getModifiers())
                            ? remedyFor(type, method)
                            : null;
            if (ofBody != null) {
                report.error(
                        UNSAFE_RETRY,
                        ContractReader.nameOf(type, method),
                        null,
                        "A retry could run a script twice if this method's body calls one that writes. Move the retry "
                                + "to a script method with a @RequestId. " + ofBody);
            }
        }
    }

    /**
     * Null unless the method has an unsafe retry. An annotation on the method overrides the same annotation on the
     * interface.
     */
    private static @Nullable String remedyFor(Class<?> type, Method method) {
        for (String name : RETRY_ANNOTATIONS) {
            MergedAnnotation<?> own = MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY)
                    .get(name);
            MergedAnnotation<?> retry = own.isPresent()
                    ? own
                    : MergedAnnotations.from(type, SearchStrategy.TYPE_HIERARCHY)
                            .get(name);
            if (retry.isPresent() && !retriesOnlyWhatDidNotRun(retry)) {
                return name.equals(RESILIENCE4J)
                        ? "Or set the retry-exceptions of this @Retry to ScriptNotRunException alone. The checks cannot "
                                + "see that, so then add unchecked = \"" + UNSAFE_RETRY
                                + "\" to @Script or @RedisScript."
                        : "Or retry only calls that did not run: @Retryable(ScriptNotRunException.class).";
            }
        }
        return null;
    }

    /** Resilience4j's annotation has none of these attributes, and Spring Retry's interceptor overrides them. */
    private static boolean retriesOnlyWhatDidNotRun(MergedAnnotation<?> retry) {
        List<Class<?>> retried = Stream.of("value", "includes", "include", "retryFor")
                .flatMap(attribute -> retry.getValue(attribute, Class[].class).stream())
                .flatMap(classes -> Stream.<Class<?>>of(classes))
                .toList();
        return !retried.isEmpty()
                && retried.stream().allMatch(ScriptNotRunException.class::isAssignableFrom)
                && retry.getValue("interceptor", String.class).orElse("").isEmpty();
    }
}
