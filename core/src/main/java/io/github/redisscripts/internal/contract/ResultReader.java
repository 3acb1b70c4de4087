package io.github.redisscripts.internal.contract;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.OnStatus;
import io.github.redisscripts.Receipt;
import io.github.redisscripts.Reply;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptResult;
import io.github.redisscripts.Status;
import io.github.redisscripts.Unit;
import io.github.redisscripts.internal.contract.ResultSpec.Kind;
import io.github.redisscripts.internal.contract.ResultSpec.Shape;
import io.github.redisscripts.internal.contract.types.MethodSignature;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.reactivestreams.Publisher;
import org.springframework.core.KotlinDetector;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import reactor.core.publisher.Mono;

/** Reads a method's return type and status codes. */
record ResultReader(Class<?> owner, Method method, BindingContext context, Consumer<String> problems) {

    ResultSpec read(Reply reply, boolean exactNumbers) {
        MethodSignature signature = MethodSignature.of(owner, method);
        checkKotlinLibraries(signature);
        ValueType value = signature.result();

        Shape shape = signature.isSuspending() ? Shape.SUSPENDING : shapeOf(value.declaredClass());
        if (shape == Shape.BLOCKING && Publisher.class.isAssignableFrom(value.declaredClass())) {
            problems.accept("A script has one reply, so its method cannot return a "
                    + value.declaredClass().getSimpleName()
                    + ". Return a Mono, and call flatMapIterable on a Mono of a List to get the elements.");
            // The rest is read as for a Mono, so that this stays the only problem.
            shape = Shape.MONO;
        }
        if (shape != Shape.BLOCKING && shape != Shape.SUSPENDING) {
            value = value.argument(0);
        }
        boolean inReceipt = value.declaredClass() == Receipt.class;
        if (inReceipt) {
            value = value.argument(0);
        }
        boolean optional = value.declaredClass() == Optional.class;
        if (optional) {
            value = value.argument(0);
        }
        if (value.declaredClass() == Receipt.class) {
            problems.accept("A Receipt goes around the whole result, as in Receipt<Optional<String>>.");
        }
        if (value.is(Unit.class)) {
            problems.accept("The result is the annotation " + Unit.class.getName()
                    + ", whose import hides kotlin.Unit. Import it under another name.");
        }
        List<StatusSpec> statuses =
                new ArrayList<>(value.isDocument() || value.adapter() != null ? List.of() : statusesOf(value));
        Kind kind = kindOf(value, !statuses.isEmpty());
        if (kind == Kind.SCRIPT_RESULT) {
            if (optional || reply == Reply.BARE || reply == Reply.EITHER) {
                problems.accept(
                        "A ScriptResult is always a tuple: it takes no Optional around it, and no other reply form.");
            }
            value = value.argument(0);
        } else if (shape == Shape.MONO && !inReceipt && !optional && kind != Kind.VOID && !value.is(Boolean.class)) {
            // Lua's false arrives as nil, so a Mono<Boolean> must emit it rather than be empty.
            value = value.orNull();
        }
        value.problems("the result").forEach(problems);
        statuses.addAll(raised(InheritedAnnotations.nearest(method, OnStatus.class), false));
        checkDistinct(statuses);
        InheritedAnnotations.hierarchyOf(owner).stream(OnStatus.class)
                .collect(Collectors.groupingBy(
                        MergedAnnotation::getAggregateIndex,
                        TreeMap::new,
                        Collectors.mapping(MergedAnnotation::synthesize, Collectors.toList())))
                .values()
                .forEach(ofOneInterface -> statuses.addAll(checkDistinct(raised(ofOneInterface, true))));
        return new ResultSpec(
                shape,
                kind,
                value,
                optional,
                inReceipt,
                reply,
                reply == Reply.BARE,
                List.copyOf(statuses),
                exactNumbers);
    }

    private void checkKotlinLibraries(MethodSignature signature) {
        if (signature.lacksKotlinReflection()) {
            problems.accept("A function that suspends or uses a value class needs Kotlin's reflection. "
                    + "Add org.jetbrains.kotlin:kotlin-reflect.");
        }
        if (signature.isSuspending()
                && !ClassUtils.isPresent(
                        "kotlinx.coroutines.reactor.MonoKt", getClass().getClassLoader())) {
            problems.accept("A suspending function needs org.jetbrains.kotlinx:kotlinx-coroutines-reactor. Add it.");
        }
    }

    private static Shape shapeOf(Class<?> type) {
        if (type == CompletableFuture.class || type == CompletionStage.class) {
            return Shape.FUTURE;
        }
        if (type == Mono.class) {
            return Shape.MONO;
        }
        return type == ScriptCall.class ? Shape.CALL : Shape.BLOCKING;
    }

    private static Kind kindOf(ValueType value, boolean hasStatuses) {
        if (value.is(Void.class) || value.raw() == void.class) {
            return Kind.VOID;
        }
        if (value.declaredClass() == ScriptResult.class) {
            return Kind.SCRIPT_RESULT;
        }
        return hasStatuses ? Kind.STATUS_TYPE : Kind.VALUE;
    }

    private List<StatusSpec> statusesOf(ValueType type) {
        List<StatusSpec> statuses = new ArrayList<>();
        List<String> unmarked = new ArrayList<>();
        collect(type, false, statuses, unmarked);
        // In a sealed type, the name is the code. A sealed type with no @Status at all may be a value that a converter
        // reads.
        if (!type.cases().isEmpty() && !unmarked.isEmpty() && (!statuses.isEmpty() || !context.hasParser(type))) {
            boolean marked = !statuses.isEmpty();
            statuses.clear();
            unmarked.clear();
            collect(type, true, statuses, unmarked);
            if (!marked && !unmarked.isEmpty()) {
                return List.of();
            }
        }
        if (!statuses.isEmpty() && !unmarked.isEmpty()) {
            problems.accept("Every case of " + type + " needs a @Status, but " + String.join(", ", unmarked)
                    + (unmarked.size() == 1 ? " has none." : " have none."));
        }
        return statuses;
    }

    private void collect(ValueType type, boolean byName, List<StatusSpec> statuses, List<String> unmarked) {
        Class<?> raw = type.raw();
        Status status = raw.getAnnotation(Status.class);
        if (raw.isEnum()) {
            for (Object constant : raw.getEnumConstants()) {
                collect((Enum<?>) constant, byName, statuses, unmarked);
            }
        } else if (!type.cases().isEmpty()) {
            type.cases().forEach(subtype -> collect(subtype, byName, statuses, unmarked));
        } else if ((status != null || byName) && type.record() != null) {
            statuses.add(new StatusSpec.Variant(StatusCodes.of(status, raw.getSimpleName()), type));
        } else if (status == null) {
            unmarked.add(raw.getSimpleName());
        } else {
            problems.accept("@Status belongs on a record or an enum constant, but " + type + " is neither."
                    + (KotlinDetector.isKotlinType(raw)
                            ? " Make it a data class or a data object, and have kotlin-reflect on the class path."
                            : ""));
        }
    }

    private static void collect(Enum<?> constant, boolean byName, List<StatusSpec> statuses, List<String> unmarked) {
        Status status = requireNonNull(ReflectionUtils.findField(constant.getDeclaringClass(), constant.name()))
                .getAnnotation(Status.class);
        if (status != null || byName) {
            statuses.add(new StatusSpec.Constant(StatusCodes.of(status, constant.name()), constant));
        } else {
            unmarked.add(constant.name());
        }
    }

    private List<StatusSpec> raised(List<OnStatus> annotations, boolean fromInterface) {
        List<StatusSpec> statuses = new ArrayList<>();
        for (OnStatus on : annotations) {
            if (on.from() > on.to()) {
                problems.accept("The @OnStatus for " + on.raise().getSimpleName() + " has from = " + on.from()
                        + " above to = " + on.to() + ".");
            }
            StatusCodes codes = on.from() == Integer.MIN_VALUE && on.to() == Integer.MAX_VALUE
                    ? StatusCodes.of(on.code(), on.text())
                    : StatusCodes.of(on.code(), on.text(), new StatusCodes.Range(on.from(), on.to()));
            statuses.add(new StatusSpec.Raised(
                    codes, on.raise(), fromInterface ? StatusSpec.BareCodes.NEGATIVE : StatusSpec.BareCodes.ALL));
        }
        return statuses;
    }

    private List<StatusSpec> checkDistinct(List<StatusSpec> statuses) {
        for (int i = 0; i < statuses.size(); i++) {
            StatusSpec status = statuses.get(i);
            if (status.codes().isEmpty()) {
                problems.accept("The status " + status.label() + " has no code. Give it a number or a text.");
            }
            for (StatusSpec earlier : statuses.subList(0, i)) {
                if (earlier.codes().overlaps(status.codes())) {
                    problems.accept(earlier.label() + " (" + earlier.codes() + ") and " + status.label() + " ("
                            + status.codes() + ") share a code. Give each code one meaning.");
                }
            }
        }
        return statuses;
    }
}
