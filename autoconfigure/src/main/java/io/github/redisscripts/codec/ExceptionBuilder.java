package io.github.redisscripts.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.redisscripts.contract.ValueType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the exception of an {@code @OnStatus}: from the payload, else from a message, else from nothing. */
final class ExceptionBuilder {

    private final Class<? extends RuntimeException> type;
    private final List<Components> fromPayload = new ArrayList<>();
    private @Nullable Components fromText;
    private @Nullable Components fromNothing;

    ExceptionBuilder(Class<? extends RuntimeException> type, Conversions conversions, Consumer<String> problems) {
        this.type = type;
        if (!Modifier.isAbstract(type.getModifiers())) {
            // Any scalar fits a String, so constructors with other types get their turn first.
            Stream.of(type.getDeclaredConstructors())
                    .filter(constructor ->
                            !Modifier.isPrivate(constructor.getModifiers()) || Modifier.isPrivate(type.getModifiers()))
                    .sorted(Comparator.comparingInt(ExceptionBuilder::stringCount)
                            .thenComparing(Constructor::toString))
                    .forEach(constructor -> add(constructor, conversions));
        }
        if (fromPayload.isEmpty() && fromText == null && fromNothing == null) {
            problems.accept(type.getSimpleName() + " cannot be built. It must be a concrete top-level or static class, "
                    + "with a constructor that takes the payload, a message or nothing.");
        }
    }

    private static int stringCount(Constructor<?> constructor) {
        return Collections.frequency(List.of(constructor.getParameterTypes()), String.class);
    }

    private void add(Constructor<?> constructor, Conversions conversions) {
        List<String> unusable = new ArrayList<>();
        Components components = new Components(
                constructor,
                Stream.of(constructor.getParameters()).map(ValueType::of).toList(),
                new Decoders(conversions, unusable::add));
        if (components.size() == 0) {
            fromNothing = components;
        } else if (components.size() == 1 && stringCount(constructor) == 1) {
            fromText = components;
        } else if (unusable.isEmpty()) {
            fromPayload.add(components);
        }
    }

    RuntimeException build(List<?> payload, String message) {
        Misfit misfit = null;
        for (Components candidate : fromPayload) {
            try {
                if (!payload.isEmpty() || (fromText == null && fromNothing == null)) {
                    return type.cast(candidate.build(payload, 0));
                }
            } catch (Misfit ex) {
                misfit = ex;
            }
        }
        if (fromText != null) {
            // A number alone makes a poor message.
            boolean fits = payload.size() == 1 && payload.get(0) instanceof byte[] bytes && Replies.text(bytes) != null;
            return type.cast(fromText.build(fits ? payload : List.of(message.getBytes(UTF_8)), 0));
        }
        if (fromNothing != null) {
            return type.cast(fromNothing.build(List.of(), 0));
        }
        throw requireNonNull(misfit).in("no constructor of " + type.getSimpleName() + " takes the payload:");
    }
}
