package io.github.redisscripts.internal.contract;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.internal.contract.types.MethodSignature;
import java.lang.reflect.Method;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.core.annotation.MergedAnnotations;

/** Reads what a method's parameters are for: keys, arguments and the request id. */
final class BindingReader {

    private static final String LETTUCE_KEY = "io.lettuce.core.dynamic.annotation.Key";

    final List<CallInput> parameters = new ArrayList<>();
    final KeyReader keys;
    final Map<CallInput, RequestId> requestIds = new LinkedHashMap<>();
    private final List<ArgumentSpec> arguments = new ArrayList<>();
    private final Consumer<String> problems;
    private final BindingContext context;

    BindingReader(Class<?> type, Method method, BindingContext context, AttributeReader attributes) {
        MethodSignature signature = MethodSignature.of(type, method);
        List<MergedAnnotations> annotations = InheritedAnnotations.ofParameters(method);
        for (int i = 0; i < signature.parameterCount(); i++) {
            parameters.add(new CallInput(i, signature.parameterName(i), signature.parameter(i), annotations.get(i)));
        }
        this.problems = attributes.problems();
        this.context = context;
        this.keys = new KeyReader(type, method, parameters, context, attributes);
        ArgumentShapeReader shapes = new ArgumentShapeReader(context, problems);
        for (CallInput parameter : parameters) {
            MergedAnnotations declared = parameter.annotations();
            parameter.type().problems(parameter.label()).forEach(problems);
            declared.stream(RequestId.class).forEach(id -> requestIds.put(parameter, id.synthesize()));
            declared.stream(Arg.class).forEach(arg -> arguments.add(argument(parameter, arg.synthesize(), shapes)));
        }
        parameters.forEach(parameter -> checkBound(parameter, SharedKeys.keyOf(method) != null));
        checkNames(keys.layout().declared(), "keys", "@Key(name = ...)");
        checkNames(arguments, "arguments", "@Arg(\"...\")");
    }

    EntryLayout<ArgumentSpec> arguments() {
        return EntryLayout.of(
                arguments.stream().flatMap(ArgumentSpec::flattened).toList());
    }

    private static ArgumentSpec argument(CallInput parameter, Arg arg, ArgumentShapeReader shapes) {
        String name = arg.value().isEmpty() ? parameter.name() : arg.value();
        ChronoUnit unit = arg.unit() == ChronoUnit.FOREVER ? null : arg.unit();
        ArgumentShape shape = shapes.read(parameter, Objects.requireNonNullElse(name, ""), unit);
        return new ArgumentSpec(name, parameter, shape, List.of());
    }

    private void checkBound(CallInput parameter, boolean givesKey) {
        MergedAnnotations declared = parameter.annotations();
        if (declared.isPresent(LETTUCE_KEY)) {
            problems.accept("The @Key on " + parameter.label() + " is Lettuce's (" + LETTUCE_KEY + "). Import "
                    + Key.class.getName() + " in its place.");
        } else if (declared.isPresent(Json.class) && !declared.isPresent(Arg.class)) {
            problems.accept("@Json on " + parameter.label() + " needs @Arg beside it.");
        } else if (givesKey && !keys.uses(parameter)) {
            problems.accept("The template of the @KeyOf's key does not use " + parameter.label() + ". Remove it.");
        } else if (Stream.of(Arg.class, Key.class, RequestId.class).noneMatch(declared::isPresent)
                && !keys.uses(parameter)
                && !isInKeyOfRequestId(parameter)) {
            List<String> unread = keys.sharedKeysWith(parameter);
            String advice = "Add @Key or @Arg, or use it in a key template.";
            if (!unread.isEmpty()) {
                String byPosition =
                        context.readsKeysByPosition() ? SharedKeys.howToReadByPosition(keys.availableNames()) : "";
                advice = "The script reads none of the interface's keys that use it: " + String.join(", ", unread) + "."
                        + byPosition;
            }
            problems.accept("Nothing binds " + parameter.label() + ". " + advice);
        }
    }

    private boolean isInKeyOfRequestId(CallInput parameter) {
        return requestIds.values().stream()
                .flatMap(id -> Stream.ofNullable(keys.named(id.key())))
                .anyMatch(key -> KeyReader.mentions(key, parameter));
    }

    private void checkNames(List<? extends Entry> entries, String what, String naming) {
        Set<String> names = new HashSet<>();
        for (Entry entry : entries) {
            String name = entry.name();
            if (name != null && !names.add(name)) {
                problems.accept("Two " + what + " are named '" + name + "'. Name them apart with " + naming + ".");
            }
        }
    }
}
