package io.github.redisscripts.internal.definition;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.KeyOf;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.Receipt;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptResult;
import io.github.redisscripts.StoredOutcome;
import io.github.redisscripts.internal.contract.CallInput;
import io.github.redisscripts.internal.contract.ContractReader;
import io.github.redisscripts.internal.contract.Guarantee;
import io.github.redisscripts.internal.contract.KeySpec;
import io.github.redisscripts.internal.contract.ResultSpec;
import io.github.redisscripts.internal.contract.types.MethodSignature;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Reads a {@code @ReceiptOf} method, and checks it against the methods of its scope. */
final class ReceiptOfReader {

    private static final List<Class<? extends Annotation>> OF_SCRIPTS =
            List.of(Script.class, OnStatus.class, Key.class, KeyOf.class, Arg.class, RequestId.class);

    private final Class<?> type;
    private final Method method;
    private final MethodSignature signature;
    private final Consumer<String> problems;

    ReceiptOfReader(Class<?> type, Method method, Consumer<String> problems) {
        this.type = type;
        this.method = method;
        this.signature = MethodSignature.of(type, method);
        this.problems = problems;
    }

    /**
     * Returns null after it has reported a problem.
     *
     * @param scripts all the script methods of the interface
     */
    @Nullable ReceiptOfDefinition read(String scope, List<Definition> scripts) {
        List<Definition> ofScope =
                scripts.stream().filter(script -> scope.equals(scopeOf(script))).toList();
        if (ofScope.isEmpty()) {
            problems.accept(noSuchScope(scope, scripts));
            return null;
        }
        ValueType result = signature.result();
        boolean optional = result.declaredClass() == Optional.class;
        ValueType stored = optional ? result.argument(0) : result;
        boolean wellFormed = stored.declaredClass() == StoredOutcome.class
                && (optional || result.nullable())
                && !signature.isSuspending()
                && !hasAnnotationsOfScripts();
        ValueType outcome = wellFormed ? stored.argument(0) : stored;
        boolean inReceipt = outcome.declaredClass() == Receipt.class;
        ValueType value = inReceipt ? outcome.argument(0) : outcome;
        List<Definition> decodable = ofScope.stream()
                .filter(script -> wellFormed && gives(script.contract().result(), value))
                .sorted(Comparator.comparing(script -> positionsIn(script) == null))
                .toList();
        List<Integer> positions = decodable.isEmpty() ? null : positionsIn(decodable.get(0));
        if (positions == null) {
            problems.accept(mismatch(decodable.isEmpty() ? ofScope.get(0) : decodable.get(0), !decodable.isEmpty()));
            return null;
        }
        return new ReceiptOfDefinition(
                method, ContractReader.nameOf(type, method), decodable, positions, optional, inReceipt, value);
    }

    private static @Nullable String scopeOf(Definition script) {
        Guarantee.CallerId id = script.contract().guarantee().callerId();
        return id != null ? id.scope() : null;
    }

    private String noSuchScope(String scope, List<Definition> scripts) {
        String known = scripts.stream()
                .map(ReceiptOfReader::scopeOf)
                .filter(Objects::nonNull)
                .distinct()
                .collect(joining(", "));
        return "No method of " + type.getSimpleName() + " has a @RequestId with the scope \"" + scope + "\". "
                + (known.isEmpty()
                        ? "Move this method to the interface that has one."
                        : "Its scopes are " + known + ".");
    }

    private boolean hasAnnotationsOfScripts() {
        return Stream.<AnnotatedElement>concat(Stream.of(method), Stream.of(method.getParameters()))
                .anyMatch(element -> OF_SCRIPTS.stream().anyMatch(element::isAnnotationPresent));
    }

    private static boolean gives(ResultSpec result, ValueType declared) {
        ValueType value = declared;
        if (result.optional() || result.kind() == ResultSpec.Kind.SCRIPT_RESULT) {
            if (declared.declaredClass() != (result.optional() ? Optional.class : ScriptResult.class)) {
                return false;
            }
            value = declared.argument(0);
        }
        return result.kind() == ResultSpec.Kind.VOID
                ? value.is(Void.class)
                : nameOf(value).equals(nameOf(result.value()));
    }

    /** The name of the boxed type, with its package. */
    private static String nameOf(ValueType value) {
        Class<?> declared = ClassUtils.resolvePrimitiveIfNecessary(value.declaredClass());
        return declared.getName()
                + (declared == value.raw() ? List.of(value.type().getGenerics()) : List.of());
    }

    /** The request id, and the parameters that the receipt's key uses. */
    private static List<CallInput> inputsOf(Definition script) {
        Guarantee.CallerId id = requireNonNull(script.contract().guarantee().callerId());
        return Stream.concat(Stream.of(id.input()), id.key().placeholders().map(KeySpec.Placeholder::input))
                .filter(input -> input.bean() == null)
                .distinct()
                .toList();
    }

    /** Null unless the method has exactly the parameters that name a receipt of this script. */
    private @Nullable List<Integer> positionsIn(Definition script) {
        List<CallInput> inputs = inputsOf(script);
        Class<?>[] classes = script.contract().method().getParameterTypes();
        List<Integer> positions = IntStream.range(0, signature.parameterCount())
                .boxed()
                .flatMap(own -> inputs.stream()
                        .filter(input -> input.name() != null && input.name().equals(signature.parameterName(own)))
                        .filter(input -> nameOf(input.type()).equals(nameOf(signature.parameter(own))))
                        // A Kotlin value class is passed with or without its box.
                        .filter(input -> input.type().adapter() == null
                                || classes[input.index()] == method.getParameterTypes()[own])
                        .map(CallInput::index))
                .toList();
        return positions.size() == inputs.size() && positions.size() == signature.parameterCount() ? positions : null;
    }

    private String mismatch(Definition script, boolean resultFits) {
        List<CallInput> inputs = inputsOf(script);
        if (inputs.stream().anyMatch(input -> input.name() == null)) {
            return "@ReceiptOf matches parameters by their names. Compile with -parameters.";
        }
        String fault = resultFits
                ? "A @ReceiptOf method takes the id and the parameters of its key, with the names and types that they have in "
                : "A @ReceiptOf method blocks, has no other annotation of the library, and gives the outcome of ";
        ResultSpec result = script.contract().result();
        String value = result.kind() == ResultSpec.Kind.VOID ? "Void" : boxedName(result.value());
        if (result.optional() || result.kind() == ResultSpec.Kind.SCRIPT_RESULT) {
            value = (result.optional() ? "Optional<" : "ScriptResult<") + value + ">";
        }
        return fault + script.contract().name() + ". Declare:\nOptional<StoredOutcome<" + value + ">> "
                + MethodSignature.nameOf(method)
                + inputs.stream()
                        .map(input -> input.type() + " " + input.name())
                        .collect(joining(", ", "(", ")"));
    }

    private static String boxedName(ValueType value) {
        return value.declaredClass().isPrimitive() ? value.boxed().getSimpleName() : value.toString();
    }
}
