package io.github.redisscripts.contract;

import io.github.redisscripts.contract.ArgumentShape.Component;
import io.github.redisscripts.contract.ArgumentShape.Components;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/**
 * One {@code @Arg}, or one component of a record that has it.
 *
 * @param root the shape of the whole parameter
 * @param route the components that lead from the parameter to this entry
 */
public record ArgumentSpec(@Nullable String rootName, Input input, ArgumentShape root, List<Component> route)
        implements Entry {

    public ArgumentShape shape() {
        return route.isEmpty() ? root : route.get(route.size() - 1).shape();
    }

    @Override
    public @Nullable String name() {
        return rootName == null
                ? null
                : Stream.concat(Stream.of(rootName), route.stream().map(Component::name))
                        .collect(Collectors.joining("."));
    }

    @Override
    public boolean spreads() {
        return !(shape() instanceof ArgumentShape.Value);
    }

    public Form form() {
        ArgumentShape shape = shape();
        if (shape instanceof ArgumentShape.Value value) {
            return value.optional() ? Form.OPTIONAL : Form.SINGLE;
        }
        return shape instanceof ArgumentShape.Elements ? Form.ELEMENTS : Form.PAIRS;
    }

    public ResolvableType valueType() {
        return lastValue().type().type();
    }

    public boolean json() {
        return lastValue().type().json();
    }

    public @Nullable ChronoUnit unit() {
        return lastValue().unit();
    }

    private ArgumentShape.Value lastValue() {
        return shape().values().reduce((first, second) -> second).orElseThrow();
    }

    /** How many values a parameter gives. */
    public enum Form {
        SINGLE,
        OPTIONAL,
        ELEMENTS,
        PAIRS
    }

    /** This entry, or for a record that is always there, the entries of its components. */
    Stream<ArgumentSpec> flattened() {
        if (!(shape() instanceof Components record) || record.optional()) {
            return Stream.of(this);
        }
        return record.components().stream()
                .map(component ->
                        Stream.concat(route.stream(), Stream.of(component)).toList())
                .flatMap(longer -> new ArgumentSpec(rootName, input, root, longer).flattened());
    }
}
