package io.github.redisscripts.internal.contract;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.Serialized;
import io.github.redisscripts.internal.contract.KeySpec.Literal;
import io.github.redisscripts.internal.contract.KeySpec.Placeholder;
import io.github.redisscripts.internal.contract.KeySpec.Segment;
import io.github.redisscripts.internal.contract.types.Property;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.MergedAnnotations;

/**
 * Parses the key templates of one method, and resolves each {@code <...>} against its parameters and the beans.
 *
 * @param supplied the {@code Supplier} beans that the method's templates have named so far, by their placeholder
 */
record KeyTemplateParser(
        List<CallInput> parameters,
        Map<String, CallInput> supplied,
        BindingContext context,
        AttributeReader attributes) {

    private static final String PROPERTY = "\\$\\{(?:[^{}]|\\{[^{}]*})*}";

    // A configuration property is matched first, so that a '<' in its value is not taken for a placeholder.
    private static final Pattern PART = Pattern.compile(PROPERTY + "|<([^<>]*)>|[<>]");

    // Matches SpEL such as "#{@tenant.get()}", but not a hash tag after a '#', as in "user#{<id>}" or "user#{all}".
    private static final Pattern SPEL =
            Pattern.compile("#\\{[^{}<]*(?:[@#('\\[]|\\p{Alpha}\\.\\p{Alpha})[^{}<]*}|(?<!\\p{Alnum})#\\{[^{}<]+}");

    /** The names of the parameters that a template mentions. */
    static List<String> parametersIn(String template) {
        return PART.matcher(template)
                .results()
                .map(part -> part.group(1))
                .filter(path -> path != null && !path.startsWith("@"))
                .map(path -> path.replaceFirst("\\..*", ""))
                .toList();
    }

    /** @param owner the parameter that the key stands on, or null when it stands on the method or the interface */
    KeySpec read(Key key, @Nullable CallInput owner) {
        String defaultName = owner != null ? owner.name() : null;
        String name = key.name().isEmpty() ? defaultName : key.name();
        if (!key.value().isEmpty()) {
            return spec(name, key.value(), parse(key.value(), owner), owner);
        }
        if (owner == null) {
            attributes.problems().accept("A @Key on a method needs a template, as in @Key(\"stock:<sku>\").");
            return spec(name, "", List.of(), null);
        }
        Placeholder whole = whole(owner);
        return spec(name, "<" + whole.path() + ">", List.of(whole), owner);
    }

    private KeySpec spec(@Nullable String name, String template, List<Segment> segments, @Nullable CallInput owner) {
        List<Placeholder> values =
                new KeySpec(name, template, segments, null, null).placeholders().toList();
        List<Placeholder> spreads = values.stream()
                .map(Placeholder::elementOf)
                .filter(Objects::nonNull)
                .toList();
        if (spreads.stream().map(Placeholder::path).distinct().count() > 1) {
            report(template, "uses two collections; it can spread over only one collection.");
        }
        List<String> serializers = values.stream()
                .map(value -> serializerOf(value, owner))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        if (serializers.size() > 1) {
            report(template, "uses parameters with different @Serialized beans, but one bean writes the whole key.");
        }
        String serializer = serializers.isEmpty() ? null : serializers.get(0);
        return new KeySpec(
                name, template, List.copyOf(segments), spreads.isEmpty() ? null : spreads.get(0), serializer);
    }

    private List<Segment> parse(String template, @Nullable CallInput owner) {
        if (SPEL.matcher(template.replaceAll(PROPERTY, "<>")).find()) {
            report(
                    template,
                    "holds SpEL, which is not evaluated, so every call would get the same text. Write <name> for a"
                            + " parameter, or <@tenant> for the value of a Supplier bean named tenant.");
        }
        List<Segment> segments = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        boolean mentionsOwner = false;
        int from = 0;
        for (Matcher part = PART.matcher(template); part.find(); from = part.end()) {
            text.append(template, from, part.start());
            String path = part.group(1);
            if (part.group().startsWith("$")) {
                text.append(attributes.text(part.group()));
            } else if (path == null) {
                report(template, "has a '" + part.group() + "' without its partner.");
            } else {
                Placeholder placeholder =
                        placeholder(path, reason -> report(template, "uses <" + path + ">, but " + reason));
                mentionsOwner |= placeholder == null || placeholder.input().equals(owner);
                if (placeholder != null) {
                    flush(text, segments);
                    segments.add(placeholder);
                }
            }
        }
        flush(text.append(template, from, template.length()), segments);
        if (segments.isEmpty() && !template.contains("<")) {
            report(template, "gives an empty key.");
        }
        if (owner != null && !mentionsOwner) {
            report(
                    template,
                    "does not use " + owner.label() + ", which it stands on. Write <"
                            + Objects.requireNonNullElse(owner.name(), "name") + "> in it, or @Key(name = \""
                            + template + "\") to name the key.");
        }
        return segments;
    }

    private static void flush(StringBuilder text, List<Segment> segments) {
        if (!text.isEmpty()) {
            segments.add(new Literal(text.toString()));
            text.setLength(0);
        }
    }

    private void report(String template, String problem) {
        attributes.problems().accept("The key template \"" + template + "\" " + problem);
    }

    /** The parameter as it is, or each of its elements. */
    private static Placeholder whole(CallInput input) {
        Placeholder value = new Placeholder(input.nameOrPosition(), input, null, List.of());
        return ArgumentShapeReader.hasElements(input.type()) ? elementOf(value) : value;
    }

    /** The placeholder, or null after giving the reason why there is none. */
    private @Nullable Placeholder placeholder(String path, Consumer<String> reason) {
        if (path.startsWith("@")) {
            return ofBean(path);
        }
        List<String> steps = List.of(path.split("\\.", -1));
        Placeholder value = parameters.stream()
                .filter(candidate -> steps.get(0).equals(candidate.name()))
                .findFirst()
                .map(KeyTemplateParser::whole)
                .orElse(null);
        if (value == null) {
            reason.accept(knownParameters());
            return null;
        }
        for (String step : steps.subList(1, steps.size())) {
            Property property = value.type().property(step);
            // In <cart.lines.sku> the key spreads over the lines, but <cart.lines.size> is one value.
            if (!value.ofElement() && ArgumentShapeReader.hasElements(value.type())) {
                Property ofElement = value.type().element().property(step);
                if (property != null && ofElement != null) {
                    reason.accept("both " + value.type() + " and its elements have a property '" + step
                            + "'. Add a method that gives the one that you mean, and use that.");
                    return null;
                }
                if (property == null) {
                    value = elementOf(value);
                    property = ofElement;
                }
            }
            if (property == null) {
                reason.accept(value.type() + " has no property '" + step + "'.");
                return null;
            }
            value = new Placeholder(
                    value.path() + "." + step,
                    value.input(),
                    value.elementOf(),
                    Stream.concat(value.properties().stream(), Stream.of(property))
                            .toList());
        }
        boolean spreads = !value.ofElement()
                && ArgumentShapeReader.hasElements(value.type())
                && !context.hasConverter(value.type());
        return spreads ? elementOf(value) : value;
    }

    /**
     * The serializer bean that must write the key with this placeholder, or null. On a parameter that also has
     * {@code @Arg}, {@code @Serialized} is meant for the argument. It then applies to a key only if that key stands on
     * the same parameter and uses its whole value.
     */
    private static @Nullable String serializerOf(Placeholder value, @Nullable CallInput owner) {
        CallInput input = value.input();
        if (input.bean() != null) {
            return null;
        }
        MergedAnnotations declared = input.annotations();
        boolean whole = value.path().equals(input.nameOrPosition());
        boolean applies = declared.isPresent(Arg.class)
                ? whole && input.equals(owner)
                : whole || declared.isPresent(Serialized.class);
        String ofElement = value.start().serializer();
        if (!applies) {
            return null;
        }
        return ofElement != null ? ofElement : input.type().serializer();
    }

    private Placeholder ofBean(String path) {
        ValueType type = ValueType.of(context.suppliedType(path.substring(1)).toClass());
        CallInput next = new CallInput(parameters.size() + supplied.size(), path, type, MergedAnnotations.from());
        CallInput input = supplied.computeIfAbsent(path, unused -> next);
        return new Placeholder(path, input, null, List.of());
    }

    private static Placeholder elementOf(Placeholder collection) {
        return new Placeholder(collection.path(), collection.input(), collection, List.of());
    }

    private String knownParameters() {
        if (parameters.isEmpty()) {
            return "the method has no parameters.";
        }
        if (parameters.get(0).name() == null) {
            return "the parameters' names are not in the class file. Compile with -parameters.";
        }
        return parameters.stream().map(CallInput::name).collect(Collectors.joining(", ", "the parameters are ", "."));
    }
}
