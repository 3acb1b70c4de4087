package io.github.redisscripts.internal.contract;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.Key;
import io.github.redisscripts.KeyOf;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.ReceiptOf;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.internal.contract.Guarantee.CallerId;
import io.github.redisscripts.internal.contract.Guarantee.Kind;
import io.github.redisscripts.internal.contract.types.MethodSignature;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.util.ClassUtils;

/**
 * Reads the contracts of an interface's methods, and reports what is wrong with their declarations.
 *
 * @param properties resolves {@code ${...}}, and throws {@code IllegalArgumentException} when it cannot
 */
public record ContractReader(UnaryOperator<String> properties) {

    private static final List<Class<? extends Annotation>> METHOD_ANNOTATIONS = List.of(
            Script.class, Key.class, Key.List.class, KeyOf.class, ReceiptOf.class, OnStatus.class, OnStatus.List.class);

    /** The methods that run a script, including inherited methods, in a stable order. */
    public static List<Method> scriptMethods(Class<?> type) {
        return abstractMethods(type).stream()
                .filter(method ->
                        SharedKeys.keyOf(method) == null && receiptOf(method).isEmpty())
                .toList();
    }

    /** The same for the methods with {@code @KeyOf}. */
    public static List<Method> keyMethods(Class<?> type) {
        return abstractMethods(type).stream()
                .filter(method ->
                        SharedKeys.keyOf(method) != null && receiptOf(method).isEmpty())
                .toList();
    }

    /** The same for the methods with {@code @ReceiptOf}. */
    public static List<Method> receiptMethods(Class<?> type) {
        return abstractMethods(type).stream()
                .filter(method -> !receiptOf(method).isEmpty())
                .toList();
    }

    private static List<ReceiptOf> receiptOf(Method method) {
        return InheritedAnnotations.nearest(method, ReceiptOf.class);
    }

    /** The scope that a {@code @ReceiptOf} method names. */
    public String receiptScopeOf(Method method, Consumer<String> problems) {
        return new AttributeReader(properties, problems)
                .text(receiptOf(method).get(0).value());
    }

    /** All three kinds of method. */
    public static List<Method> abstractMethods(Class<?> type) {
        return Stream.of(type.getMethods())
                .filter(method -> !MethodSignature.hasBody(method))
                .filter(method -> !ClassUtils.hasMethod(Object.class, method.getName(), method.getParameterTypes()))
                .sorted(Comparator.comparing(Method::getName).thenComparing(Method::toString))
                .toList();
    }

    /** Reports what is wrong with the type as a whole, and says whether its methods can be read. */
    public static boolean checkInterface(Class<?> type, Consumer<String> problems) {
        if (!type.isInterface() || type.isAnnotation() || type.isSealed()) {
            problems.accept("@RedisScript belongs on an interface that is not sealed.");
            return false;
        }
        if (!AnnotatedElementUtils.hasAnnotation(type, RedisScript.class)) {
            problems.accept("The interface has no @" + RedisScript.class.getName() + ".");
            return false;
        }
        SharedKeys.check(type, problems);
        for (Method method : type.getMethods()) {
            boolean hasBody = MethodSignature.hasBody(method) && !method.isBridge();
            if (hasBody && METHOD_ANNOTATIONS.stream().anyMatch(method::isAnnotationPresent)) {
                problems.accept(
                        "Method " + MethodSignature.nameOf(method)
                                + " has a body, so it runs no script and its annotations would be ignored. Remove one or the other.");
            }
        }
        checkInheritedTwice(type, problems);
        return true;
    }

    /** A proxy has one body for each signature, and Java would take the method of the first interface. */
    private static void checkInheritedTwice(Class<?> type, Consumer<String> problems) {
        Map<List<Object>, Method> bySignature = new HashMap<>();
        for (Method method : abstractMethods(type)) {
            Method twin =
                    bySignature.putIfAbsent(List.of(method.getName(), List.of(method.getParameterTypes())), method);
            if (twin != null && !declarationOf(type, twin).equals(declarationOf(type, method))) {
                problems.accept(twin.getDeclaringClass().getSimpleName() + " and "
                        + method.getDeclaringClass().getSimpleName() + " declare " + MethodSignature.nameOf(method)
                        + " in different ways. Declare it in " + type.getSimpleName()
                        + " too, with the annotations that you mean.");
            }
        }
    }

    private static List<Object> declarationOf(Class<?> type, Method method) {
        return List.of(
                homeOf(type, method).value(),
                List.of(method.getAnnotations()),
                Stream.of(method.getParameters())
                        .map(parameter -> List.of(parameter.getName(), List.of(parameter.getAnnotations())))
                        .toList());
    }

    public static RedisScript annotationOf(Class<?> type) {
        return requireNonNull(AnnotatedElementUtils.findMergedAnnotation(type, RedisScript.class));
    }

    public static String nameOf(Class<?> type, Method method) {
        return type.getSimpleName() + "." + MethodSignature.nameOf(method);
    }

    public static ScriptLocation locationOf(Class<?> type, Method method) {
        Script script = optionsOf(method);
        return new ScriptLocation(
                MethodSignature.nameOf(method), homeOf(type, method).value(), script.value(), script.source());
    }

    private static Script optionsOf(Method method) {
        return InheritedAnnotations.nearest(method, Script.class).stream()
                .findFirst()
                .orElseGet(() -> MergedAnnotation.of(Script.class).synthesize());
    }

    /** An inherited method keeps its scripts where its own interface has them. */
    private static RedisScript homeOf(Class<?> type, Method method) {
        Class<?> declaring = method.getDeclaringClass();
        return annotationOf(declaring.isAnnotationPresent(RedisScript.class) ? declaring : type);
    }

    /** The method's contract for any script, with all the keys of its interface. */
    public MethodContract read(Class<?> type, Method method, Consumer<String> problems) {
        return read(type, method, BindingContext.NONE, problems);
    }

    /** The contract of a {@code @KeyOf} method, which has that one key. Null if the key cannot be found. */
    public @Nullable MethodContract readKeyOf(
            Class<?> type, Method method, BindingContext context, Consumer<String> problems) {
        if (!SharedKeys.checkKeyOf(type, method, problems)) {
            return null;
        }
        MethodContract contract = read(type, method, context, problems);
        SharedKeys.checkKeyOfResult(
                MethodSignature.of(type, method), contract.keys().get(0), problems);
        return contract;
    }

    /** The method's contract. Where a problem was reported, it lacks the part that was wrong. */
    public MethodContract read(Class<?> type, Method method, BindingContext context, Consumer<String> problems) {
        Script script = optionsOf(method);
        if (!script.value().isEmpty() && !script.source().isEmpty()) {
            problems.accept("@Script names a file and also has a source. Remove one of the two.");
        }
        Set<String> unchecked = new LinkedHashSet<>(List.of(script.unchecked()));
        unchecked.addAll(List.of(homeOf(type, method).unchecked()));
        unchecked.addAll(List.of(annotationOf(type).unchecked()));
        AttributeReader attributes = new AttributeReader(properties, problems);
        BindingReader bindings = new BindingReader(type, method, context, attributes);
        return new MethodContract(
                method,
                nameOf(type, method),
                bindings.keys.layout(),
                bindings.arguments(),
                new ResultReader(type, method, context, problems)
                        .read(script.reply(), !unchecked.contains(MethodContract.EXACT_NUMBERS)),
                guaranteeOf(nameOf(type, method), script, bindings, attributes),
                attributes.duration("timeout", script.timeout(), "\"200ms\" or \"2s\""),
                Collections.unmodifiableSet(unchecked));
    }

    /** Reads the guarantee of the method of this name, and refuses the combinations that cannot keep it. */
    private static Guarantee guaranteeOf(
            String name, Script script, BindingReader bindings, AttributeReader attributes) {
        Consumer<String> problems = attributes.problems();
        Map<CallInput, RequestId> ids = bindings.requestIds;
        if (script.replicas() < 0) {
            problems.accept("replicas = " + script.replicas() + " is negative. Use 0 to wait for no replica.");
        } else if (script.replicas() > 0 && script.readOnly()) {
            problems.accept("A readOnly method has no writes to replicate. Remove replicas or readOnly.");
        } else if (script.replicas() > 0 && script.idempotent()) {
            problems.accept("A retry of an idempotent method may write nothing, and then waits for no replica."
                    + " Use exactlyOnce in place of idempotent.");
        }
        if (ids.isEmpty() && !script.exactlyOnce()) {
            Kind ofWriter = script.idempotent() ? Kind.IDEMPOTENT : Kind.AT_MOST_ONCE;
            Kind kind = script.readOnly() ? Kind.READ_ONLY : ofWriter;
            return new Guarantee(kind, null, script.replicas());
        }
        String declared = ids.isEmpty() ? "exactlyOnce" : "@RequestId";
        if (script.readOnly()) {
            problems.accept(declared + " writes a receipt, which a readOnly method may not do. Remove one of the two.");
        } else if (script.idempotent()) {
            problems.accept(declared + " prevents a second run, and idempotent allows one. Remove one of the two.");
        }
        if (bindings.keys.layout().declared().isEmpty()) {
            problems.accept(
                    declared + " keeps its receipt beside a key, but the method sends none. Add a @Key to the method.");
            return new Guarantee(Kind.EXACTLY_ONCE, null, script.replicas());
        }
        if (ids.size() > 1) {
            problems.accept(ids.keySet().stream()
                    .map(CallInput::label)
                    .collect(Collectors.joining(" and ", "A method has one @RequestId, but ", " each have one.")));
        }
        CallerId id = ids.entrySet().stream()
                .findFirst()
                .map(first -> new RequestIdReader(first.getValue(), bindings.keys, attributes, problems)
                        .read(name, first.getKey(), bindings.parameters))
                .orElse(null);
        return new Guarantee(Kind.EXACTLY_ONCE, id, script.replicas());
    }
}
