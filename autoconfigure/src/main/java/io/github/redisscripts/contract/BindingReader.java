package io.github.redisscripts.contract;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.contract.ArgumentSpec.Form;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedMethod;
import org.springframework.core.annotation.MergedAnnotations;

/** Reads a method's {@code @Key}s and {@code @Arg}s. */
final class BindingReader {

    private static final String LETTUCE_KEY = "io.lettuce.core.dynamic.annotation.Key";
    private static final Set<ChronoUnit> UNITS = EnumSet.range(ChronoUnit.NANOS, ChronoUnit.DAYS);

    private final Consumer<String> problems;
    private final List<KeySpec> keys = new ArrayList<>();
    private final List<ArgumentSpec> arguments = new ArrayList<>();
    private final Map<Input, RequestId> requestIds = new LinkedHashMap<>();

    BindingReader(Class<?> type, Method method, UnaryOperator<String> properties, Consumer<String> problems) {
        this.problems = problems;
        List<Input> inputs = IntStream.range(0, method.getParameterCount())
                .mapToObj(index -> input(type, method, index))
                .toList();
        KeyTemplates templates = new KeyTemplates(inputs, properties, problems);
        for (Key key : Declarations.nearest(method, Key.class)) {
            keys.add(templates.read(key, null));
        }
        List<MergedAnnotations> annotations = Stream.of(new AnnotatedMethod(method).getMethodParameters())
                .map(Declarations::of)
                .toList();
        for (Input input : inputs) {
            MergedAnnotations declared = annotations.get(input.index());
            declared.stream(Key.class).forEach(key -> keys.add(templates.read(key.synthesize(), input)));
            declared.stream(RequestId.class).forEach(id -> requestIds.put(input, id.synthesize()));
            if (declared.isPresent(Arg.class)) {
                arguments.add(argument(input, declared.get(Arg.class).synthesize(), declared.isPresent(Json.class)));
            }
        }
        for (Input input : inputs) {
            checkBound(input, annotations.get(input.index()), templates);
        }
        checkEntries(keys, "key", "@Key(name = ...)");
        checkEntries(arguments, "argument", "@Arg(\"...\")");
    }

    List<KeySpec> keys() {
        return List.copyOf(keys);
    }

    List<ArgumentSpec> arguments() {
        return List.copyOf(arguments);
    }

    Map<Input, RequestId> requestIds() {
        return requestIds;
    }

    private static Input input(Class<?> type, Method method, int index) {
        Parameter parameter = method.getParameters()[index];
        return new Input(
                index,
                parameter.isNamePresent() ? parameter.getName() : null,
                ResolvableType.forMethodParameter(method, index, type));
    }

    /** The type of the elements that a parameter spreads into, or null when it is one value. */
    static @Nullable ResolvableType elementOf(ResolvableType type) {
        if (type.isArray()) {
            return type.toClass() == byte[].class ? null : type.getComponentType();
        }
        return Collection.class.isAssignableFrom(type.toClass())
                ? type.asCollection().getGeneric(0)
                : null;
    }

    private ArgumentSpec argument(Input input, Arg arg, boolean json) {
        Form form = Form.SINGLE;
        ResolvableType value = input.type();
        ResolvableType element = elementOf(value);
        if (value.toClass() == Optional.class) {
            form = Form.OPTIONAL;
            value = value.getGeneric(0);
        } else if (!json && element != null) {
            form = Form.ELEMENTS;
            value = element;
        } else if (!json && Map.class.isAssignableFrom(value.toClass())) {
            form = Form.PAIRS;
            value = value.asMap().getGeneric(1);
        }
        String name = arg.value().isEmpty() ? input.name() : arg.value();
        return new ArgumentSpec(name, input, form, value, json, unit(input, value.toClass(), arg.unit(), json));
    }

    private @Nullable ChronoUnit unit(Input input, Class<?> type, ChronoUnit unit, boolean json) {
        boolean counted = !json && (type == Duration.class || type == Instant.class);
        if (counted && !UNITS.contains(unit)) {
            problems.accept("The " + type.getSimpleName() + " in " + input.label()
                    + " needs a unit from NANOS to DAYS, as in @Arg(unit = ChronoUnit.MILLIS).");
        } else if (!counted && unit != ChronoUnit.FOREVER) {
            problems.accept(
                    "The unit of " + input.label() + " would be ignored: only a Duration or an Instant has one.");
        }
        return counted && UNITS.contains(unit) ? unit : null;
    }

    private void checkBound(Input input, MergedAnnotations declared, KeyTemplates templates) {
        if (declared.isPresent(LETTUCE_KEY)) {
            problems.accept("The @Key on " + input.label() + " is Lettuce's (" + LETTUCE_KEY + "). Import "
                    + Key.class.getName() + " in its place.");
        } else if (declared.isPresent(Json.class) && !declared.isPresent(Arg.class)) {
            problems.accept("@Json on " + input.label() + " needs @Arg beside it.");
        } else if (!declared.isPresent(Arg.class)
                && !declared.isPresent(Key.class)
                && !declared.isPresent(RequestId.class)
                && !templates.mentions(input)) {
            problems.accept("Nothing binds " + input.label() + ". Add @Key or @Arg, or use it in a key template.");
        }
    }

    private void checkEntries(List<? extends Entry> entries, String what, String naming) {
        Set<String> names = new HashSet<>();
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            String name = entry.name();
            if (entry.spreads() && i < entries.size() - 1) {
                problems.accept("Only the last " + what + " may spread, but " + what + " " + (i + 1)
                        + (name != null ? " ('" + name + "')" : "")
                        + " does: those after it would have no fixed position.");
            }
            if (name != null && !entry.spreads() && !names.add(name)) {
                problems.accept("Two " + what + "s are named '" + name + "'. Name them apart with " + naming + ".");
            }
        }
    }
}
