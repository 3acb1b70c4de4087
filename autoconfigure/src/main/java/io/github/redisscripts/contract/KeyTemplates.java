package io.github.redisscripts.contract;

import io.github.redisscripts.Key;
import io.github.redisscripts.contract.KeySpec.Literal;
import io.github.redisscripts.contract.KeySpec.Placeholder;
import io.github.redisscripts.contract.KeySpec.Segment;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.core.ResolvableType;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** Reads the key templates of one method against its parameters. */
final class KeyTemplates {

    // A configuration property is matched first, so that what it resolves to stays plain text.
    private static final Pattern PART = Pattern.compile("\\$\\{(?:[^{}]|\\{[^{}]*})*}|<([^<>]*)>|[<>]");

    private final List<Input> inputs;
    private final UnaryOperator<String> properties;
    private final Consumer<String> problems;
    private final Set<Input> mentioned = new HashSet<>();

    KeyTemplates(List<Input> inputs, UnaryOperator<String> properties, Consumer<String> problems) {
        this.inputs = inputs;
        this.properties = properties;
        this.problems = problems;
    }

    boolean mentions(Input input) {
        return mentioned.contains(input);
    }

    /** @param owner the parameter that the key stands on, or null when it stands on the method */
    KeySpec read(Key key, @Nullable Input owner) {
        String name = !key.name().isEmpty() ? key.name() : owner != null ? owner.name() : null;
        if (!key.value().isEmpty()) {
            return spec(name, key.value(), parse(key.value(), owner));
        }
        if (owner == null) {
            problems.accept("A @Key on a method needs a template, as in @Key(\"stock:<sku>\").");
            return spec(name, "", List.of());
        }
        String path = Objects.requireNonNullElse(owner.name(), Integer.toString(owner.index() + 1));
        return spec(name, "<" + path + ">", List.of(new Placeholder(path, owner, List.of(), valueOf(owner))));
    }

    private KeySpec spec(@Nullable String name, String template, List<Segment> segments) {
        Set<Input> spreads = new LinkedHashSet<>();
        for (Segment segment : segments) {
            if (segment instanceof Placeholder part
                    && BindingReader.elementOf(part.input().type()) != null) {
                spreads.add(part.input());
            }
        }
        if (spreads.size() > 1) {
            problems.accept("The key template \"" + template + "\" uses two collections; it can spread over one.");
        }
        return new KeySpec(
                name,
                template,
                List.copyOf(segments),
                spreads.stream().findFirst().orElse(null));
    }

    private List<Segment> parse(String template, @Nullable Input owner) {
        List<Segment> segments = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        boolean mentionsOwner = false;
        int from = 0;
        for (Matcher part = PART.matcher(template); part.find(); from = part.end()) {
            text.append(template, from, part.start());
            String path = part.group(1);
            if (part.group().startsWith("$")) {
                text.append(properties.apply(part.group()));
            } else if (path == null) {
                problems.accept(
                        "The key template \"" + template + "\" has a '" + part.group() + "' without its partner.");
            } else {
                Placeholder placeholder = placeholder(template, path);
                mentionsOwner |= placeholder == null || placeholder.input().equals(owner);
                if (placeholder != null) {
                    flush(text, segments);
                    segments.add(placeholder);
                }
            }
        }
        flush(text.append(template, from, template.length()), segments);
        if (segments.isEmpty() && !template.contains("<")) {
            problems.accept("The key template \"" + template + "\" gives an empty key.");
        }
        if (owner != null && !mentionsOwner) {
            problems.accept("The key template \"" + template + "\" does not use " + owner.label()
                    + ", which it stands on. Write <" + Objects.requireNonNullElse(owner.name(), "name")
                    + "> in it, or @Key(name = \"" + template + "\") to name the key.");
        }
        return segments;
    }

    private static void flush(StringBuilder text, List<Segment> segments) {
        if (!text.isEmpty()) {
            segments.add(new Literal(text.toString()));
            text.setLength(0);
        }
    }

    private @Nullable Placeholder placeholder(String template, String path) {
        List<String> steps = List.of(path.split("\\.", -1));
        Input input = inputs.stream()
                .filter(candidate -> steps.get(0).equals(candidate.name()))
                .findFirst()
                .orElse(null);
        if (input == null) {
            problems.accept("The key template \"" + template + "\" uses <" + path + ">, but " + knownParameters());
            return null;
        }
        mentioned.add(input);
        ResolvableType type = valueOf(input);
        List<Method> getters = new ArrayList<>();
        for (String property : steps.subList(1, steps.size())) {
            Method getter = getter(type.toClass(), property);
            if (getter == null) {
                problems.accept("The key template \"" + template + "\" uses <" + path + ">, but "
                        + ValueType.nameOf(type) + " has no property '" + property + "'.");
                return null;
            }
            getters.add(getter);
            type = ResolvableType.forType(getter.getGenericReturnType(), type.as(getter.getDeclaringClass()));
        }
        return new Placeholder(path, input, List.copyOf(getters), type);
    }

    private String knownParameters() {
        if (inputs.isEmpty()) {
            return "the method has no parameters.";
        }
        if (inputs.get(0).name() == null) {
            return "the parameters' names are not in the class file. Compile with -parameters.";
        }
        return inputs.stream().map(Input::name).collect(Collectors.joining(", ", "the parameters are ", "."));
    }

    private static ResolvableType valueOf(Input input) {
        return Objects.requireNonNullElse(BindingReader.elementOf(input.type()), input.type());
    }

    private static @Nullable Method getter(Class<?> type, String property) {
        String capitalized = StringUtils.capitalize(property);
        for (String name : List.of(property, "get" + capitalized, "is" + capitalized)) {
            Method method = ReflectionUtils.findMethod(type, name);
            if (method != null && method.getReturnType() != void.class && !Modifier.isStatic(method.getModifiers())) {
                return BridgeMethodResolver.findBridgedMethod(method);
            }
        }
        return null;
    }
}
