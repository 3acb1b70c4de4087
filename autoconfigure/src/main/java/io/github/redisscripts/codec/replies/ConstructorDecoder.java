package io.github.redisscripts.codec.replies;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.codec.ConversionFailure;
import io.github.redisscripts.contract.ResultLayout;
import io.github.redisscripts.contract.types.Creator;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Calls a constructor with the elements of a reply, decoding one for each parameter. */
final class ConstructorDecoder {

    private static final byte[] DEFAULT = ResultLayout.DEFAULT.getBytes(UTF_8);

    private final Creator creator;
    private final Component[] components;
    private final int required;

    ConstructorDecoder(Creator creator, List<TypedDecoder> decoders) {
        this.creator = creator;
        this.components = new Component[decoders.size()];
        int required = 0;
        for (int i = 0; i < components.length; i++) {
            components[i] = new Component(creator.parameters().get(i), decoders.get(i));
            // Redis drops a trailing nil, so the last components may be missing if they can do without a value.
            required = components[i].mayBeAbsent() ? required : i + 1;
        }
        this.required = required;
    }

    int size() {
        return components.length;
    }

    Component get(int index) {
        return components[index];
    }

    String name() {
        return creator.type().getSimpleName();
    }

    /** Builds the object from the elements at {@code from} and after, one for each component. */
    Object build(List<?> elements, int from) {
        int given = elements.size() - from;
        if (given < required || given > size()) {
            throw new ConversionFailure("expected " + Replies.count(size(), "element")
                    + (from > 0 ? " after the code" : "") + " for " + name() + ", got " + given
                    + (given < required ? ". " + Replies.NIL_ENDS_ARRAY : ""));
        }
        @Nullable Object[] values = new Object[size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = i < given ? decode(i, elements, from) : components[i].absent();
        }
        return create(values);
    }

    private @Nullable Object decode(int index, List<?> elements, int from) {
        try {
            return components[index].decode(elements.get(from + index));
        } catch (ConversionFailure ex) {
            throw ex.in("in " + placeOf(index, from) + ",");
        }
    }

    // The script may have given it by position or by name.
    private String placeOf(int index, int from) {
        return "element " + (from + index + 1) + " ("
                + components[index].parameter().name() + ")";
    }

    /** Why {@link #build} fails for these elements, which stand at {@code from} and after in the reply. */
    @Nullable String refusal(ReplyShape.Array elements, int from) {
        int shortest = Math.max(elements.least(), required);
        if (shortest > Math.min(elements.most(), size())) {
            return wrongLength(name(), size(), elements, from);
        }
        String refusal = null;
        for (int i = 0; i < shortest && refusal == null; i++) {
            refusal = components[i].refusalAt(elements.at(i), placeOf(i, from));
        }
        return refusal;
    }

    static String wrongLength(Object type, int expected, ReplyShape.Array elements, int from) {
        return type + " takes " + Replies.count(expected, "element") + (from > 0 ? " after the code" : "")
                + ", and this has " + (elements.rest() != null ? "at least " + elements.least() : elements.most())
                + ". Change one to match the other.";
    }

    Object create(@Nullable Object[] values) {
        try {
            return creator.factory().create(values);
        } catch (InvocationTargetException ex) {
            throw new ConversionFailure("the constructor of " + name() + " refused it", ex.getCause());
        } catch (ReflectiveOperationException ex) {
            throw new IllegalStateException(
                    "Cannot call the constructor of " + creator.type().getName(), ex);
        }
    }

    /** Decodes one parameter, and uses its Kotlin default where the reply has no value for it. */
    record Component(Creator.Parameter parameter, TypedDecoder decoder) implements TypedDecoder {

        boolean mayBeAbsent() {
            return !parameter.isRequired();
        }

        @Nullable Object absent() {
            return parameter.hasDefault() ? Creator.DEFAULT : decoder.decode(null);
        }

        @Override
        public @Nullable Object decode(@Nullable Object reply) {
            boolean leftOut = reply == null
                    ? nilIsDefault()
                    : parameter.hasDefault() && reply instanceof byte[] text && Arrays.equals(text, DEFAULT);
            return leftOut ? Creator.DEFAULT : decoder.decode(reply);
        }

        @Override
        public @Nullable String refusalOfScalar(ReplyShape scalar) {
            boolean leftOut = scalar instanceof ReplyShape.Nil
                    ? nilIsDefault()
                    : parameter.hasDefault() && scalar.equals(ReplyShape.text(ResultLayout.DEFAULT));
            return leftOut ? null : decoder.refusal(scalar);
        }

        @Override
        public @Nullable String refusalOfArray(ReplyShape.Array array) {
            return decoder.refusal(array);
        }

        // A boolean or a nullable type can take nil as a value, so its default is not used.
        private boolean nilIsDefault() {
            return parameter.hasDefault() && decoder.refusal(ReplyShape.NIL) != null;
        }
    }
}
