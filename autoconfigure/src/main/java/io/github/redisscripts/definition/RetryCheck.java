package io.github.redisscripts.definition;

import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.contract.Guarantee;
import io.github.redisscripts.contract.MethodContract;
import java.io.IOException;
import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;

/** Refuses a {@code @Retryable}, Spring's or Spring Retry's, that would call again after an unknown outcome. */
final class RetryCheck {

    private static final String RULE = "unsafe-retry";
    private static final List<String> ANNOTATIONS = List.of(
            "org.springframework.resilience.annotation.Retryable", "org.springframework.retry.annotation.Retryable");

    private RetryCheck() {}

    static void run(Class<?> type, MethodContract contract, ProblemReport report) {
        if (contract.guarantee().isSafeToRetry() || contract.unchecked().contains(RULE)) {
            return;
        }
        for (String name : ANNOTATIONS) {
            boolean unsafe = Stream.<AnnotatedElement>of(contract.method(), type)
                    .map(element -> MergedAnnotations.from(element, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY)
                            .get(name))
                    .filter(MergedAnnotation::isPresent)
                    .limit(1)
                    .anyMatch(RetryCheck::retriesUnknownOutcome);
            if (unsafe) {
                report.error(
                        RULE,
                        contract.name(),
                        null,
                        "@Retryable would call again after an OutcomeUnknownException, and the script could run twice"
                                + (contract.guarantee().kind() == Guarantee.Kind.EXACTLY_ONCE
                                        ? ", since exactlyOnce makes a new id for each call"
                                        : "")
                                + ". Retry only ScriptNotRunException, or add a @RequestId.");
            }
        }
    }

    private static boolean retriesUnknownOutcome(MergedAnnotation<?> retryable) {
        if (classesIn(retryable, "excludes", "exclude", "noRetryFor")
                .anyMatch(excluded -> excluded.isAssignableFrom(OutcomeUnknownException.class))) {
            return false;
        }
        List<Class<?>> included =
                classesIn(retryable, "value", "includes", "include", "retryFor").toList();
        // Causes count too, and that of an unknown outcome is often an IOException.
        return included.isEmpty()
                || included.stream()
                        .anyMatch(retried -> retried.isAssignableFrom(OutcomeUnknownException.class)
                                || IOException.class.isAssignableFrom(retried));
    }

    private static Stream<Class<?>> classesIn(MergedAnnotation<?> annotation, String... attributes) {
        return Stream.of(attributes)
                .flatMap(attribute -> annotation.getValue(attribute, Class[].class).stream())
                .flatMap(classes -> Stream.<Class<?>>of(classes));
    }
}
