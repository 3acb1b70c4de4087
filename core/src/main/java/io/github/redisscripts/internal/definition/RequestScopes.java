package io.github.redisscripts.internal.definition;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.redisscripts.internal.contract.Guarantee;
import io.github.redisscripts.internal.contract.KeySpec;
import io.github.redisscripts.internal.contract.MethodContract;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/** Checks that the methods which share the scope of a {@code @RequestId} are one operation. */
final class RequestScopes {

    private final MultiValueMap<Object, Definition> claimed = new LinkedMultiValueMap<>();

    /**
     * Checks the methods of an interface against one another and against the methods of the interfaces checked earlier.
     */
    synchronized void claim(Object claimant, List<Definition> definitions, ProblemReport report) {
        for (Definition definition : definitions) {
            Guarantee.CallerId id = definition.contract().guarantee().callerId();
            if (id != null) {
                claimed.values().stream()
                        .flatMap(List::stream)
                        .filter(other -> idOf(other).scope().equals(id.scope()))
                        .flatMap(other -> Stream.ofNullable(conflict(definition, other)))
                        .findFirst()
                        .ifPresent(report.declarationOf(definition.contract().name()));
                claimed.add(claimant, definition);
            }
        }
    }

    synchronized void release(Object claimant) {
        claimed.remove(claimant);
    }

    private static @Nullable String conflict(Definition one, Definition other) {
        if (Arrays.equals(one.script().edit().apply(), other.script().edit().apply())) {
            return null;
        }
        String start = "The scope \"" + idOf(one).scope() + "\" also belongs to "
                + ClassUtils.getQualifiedMethodName(other.contract().method());
        if (Stream.of(one, other)
                .noneMatch(method -> method.contract().unchecked().contains(MethodContract.SHARED_SCOPE))) {
            return start
                    + ", which runs another script. If they are two versions of one operation, keep the scope and add"
                    + " @Script(unchecked = \"" + MethodContract.SHARED_SCOPE
                    + "\"), so that a request runs once whichever"
                    + " version gets it. Only if they are different operations, give the new one another scope.";
        }
        return textOf(idOf(one).key()).equals(textOf(idOf(other).key()))
                ? null
                : start + ", whose @RequestId has another key: \""
                        + idOf(other).key().template() + "\". A request could"
                        + " then run once in each version. Give both the same key.";
    }

    /** The template without the names of its placeholders. */
    private static String textOf(KeySpec key) {
        return key.segments().stream()
                .map(segment -> segment instanceof KeySpec.Literal literal ? literal.text() : "<>")
                .collect(joining());
    }

    private static Guarantee.CallerId idOf(Definition definition) {
        return requireNonNull(definition.contract().guarantee().callerId());
    }
}
