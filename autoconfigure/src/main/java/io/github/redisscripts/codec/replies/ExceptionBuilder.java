package io.github.redisscripts.codec.replies;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.redisscripts.codec.ConversionFailure;
import io.github.redisscripts.codec.Conversions;
import io.github.redisscripts.contract.types.Creator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Builds the exception of an {@code @OnStatus}. It prefers a constructor that fits the payload, then one that takes a
 * message, and then one without parameters.
 */
final class ExceptionBuilder {

    private final Class<? extends RuntimeException> type;
    private final List<ConstructorDecoder> fromPayload = new ArrayList<>();
    private @Nullable ConstructorDecoder fromText;
    private @Nullable ConstructorDecoder fromNothing;

    ExceptionBuilder(
            Class<? extends RuntimeException> type,
            Conversions conversions,
            ScalarDecoders scalars,
            Consumer<String> problems) {
        this.type = type;
        // Any scalar fits a String, so constructors with other types get their turn first.
        Creator.allOf(type).stream()
                .sorted(Comparator.comparingLong(ExceptionBuilder::stringCount))
                .forEach(constructor -> add(constructor, conversions, scalars));
        if (fromPayload.isEmpty() && fromText == null && fromNothing == null) {
            problems.accept(type.getSimpleName() + " cannot be built. It must be a concrete top-level or static class, "
                    + "with a constructor that takes the payload, a message or nothing.");
        }
    }

    private static long stringCount(Creator constructor) {
        return constructor.parameters().stream()
                .filter(parameter -> parameter.type().declaredClass() == String.class)
                .count();
    }

    private void add(Creator constructor, Conversions conversions, ScalarDecoders scalars) {
        List<String> unusable = new ArrayList<>();
        ConstructorDecoder components = new Decoders(conversions, scalars, unusable::add).components(constructor);
        if (components.size() == 0) {
            fromNothing = components;
        } else if (components.size() == 1 && stringCount(constructor) == 1) {
            fromText = components;
        } else if (unusable.isEmpty()) {
            fromPayload.add(components);
        }
    }

    RuntimeException build(List<?> payload, String message) {
        ConversionFailure failure = null;
        for (ConstructorDecoder candidate : fromPayload) {
            try {
                if (!payload.isEmpty() || needsPayload()) {
                    return type.cast(candidate.build(payload, 0));
                }
            } catch (ConversionFailure ex) {
                failure = ex;
            }
        }
        if (fromText != null) {
            // Only a text payload becomes the message. A number alone would tell the reader too little.
            boolean fits = payload.size() == 1 && payload.get(0) instanceof byte[] bytes && Replies.text(bytes) != null;
            return type.cast(fromText.build(fits ? payload : List.of(message.getBytes(UTF_8)), 0));
        }
        if (fromNothing != null) {
            return type.cast(fromNothing.build(List.of(), 0));
        }
        throw requireNonNull(failure).in("no constructor of " + type.getSimpleName() + " takes the payload:");
    }

    /** Why no constructor takes this payload. See {@link ReplyAcceptor} for what a refusal means. */
    @Nullable String refusal(ReplyShape.Array payload) {
        String refusal = null;
        for (ConstructorDecoder candidate : needsPayload() ? fromPayload : List.<ConstructorDecoder>of()) {
            refusal = candidate.refusal(payload, 1);
            if (refusal == null) {
                return null;
            }
        }
        return refusal;
    }

    private boolean needsPayload() {
        return fromText == null && fromNothing == null;
    }
}
