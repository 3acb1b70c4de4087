package io.github.redisscripts.codec.replies;

import io.github.redisscripts.codec.ConversionFailure;
import io.github.redisscripts.contract.types.ValueType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes a {@code @Fields} record from field and value pairs. */
final class FieldsDecoder extends ArrayDecoder implements PayloadDecoder {

    private final ConstructorDecoder components;
    private final Map<String, Integer> positions = new HashMap<>();

    FieldsDecoder(ValueType type, ConstructorDecoder components) {
        super(type);
        this.components = components;
        for (int i = 0; i < components.size(); i++) {
            positions.put(nameAt(i), i);
        }
    }

    @Override
    Object decodeArray(List<?> elements) {
        requirePairs(elements);
        @Nullable Object[] values = new Object[components.size()];
        boolean[] found = new boolean[values.length];
        for (int i = 0; i < elements.size(); i += 2) {
            if (!Replies.isScalar(elements.get(i))) {
                throw Replies.unexpected("the name of a field of " + type, elements.get(i));
            }
            Integer position = elements.get(i) instanceof byte[] name ? positions.get(Replies.text(name)) : null;
            if (position == null) {
                continue;
            }
            if (found[position]) {
                throw new ConversionFailure("expected " + type + ", got the field '" + nameAt(position) + "' twice");
            }
            found[position] = true;
            values[position] = decodeField(position, elements.get(i + 1));
        }
        for (int i = 0; i < values.length; i++) {
            values[i] = found[i] ? values[i] : absent(i, elements);
        }
        return components.create(values);
    }

    private @Nullable Object decodeField(int position, @Nullable Object reply) {
        try {
            return components.get(position).decode(reply);
        } catch (ConversionFailure ex) {
            throw ex.in("in the field '" + nameAt(position) + "',");
        }
    }

    private @Nullable Object absent(int position, List<?> elements) {
        if (components.get(position).mayBeAbsent()) {
            return components.get(position).absent();
        }
        throw new ConversionFailure(
                elements.isEmpty()
                        ? "expected " + type
                                + ", got no fields. Declare it Optional or @Nullable if the hash can be missing"
                        : "expected " + type + ", got no field '" + nameAt(position)
                                + "'. Declare that component Optional or @Nullable if it can be missing");
    }

    @Override
    public @Nullable String refusalOfArray(ReplyShape.Array array) {
        String refusal = refusalOfOdd(array);
        for (int i = 0; i < array.least() && refusal == null; i += 2) {
            refusal = refusalOfPair(array.at(i), array.at(i + 1));
        }
        for (int i = 0; i < components.size() && refusal == null; i++) {
            refusal = components.get(i).mayBeAbsent() ? null : refusalOfRequired(i, array);
        }
        return refusal;
    }

    private @Nullable String refusalOfPair(ReplyShape name, ReplyShape value) {
        if (name instanceof ReplyShape.Array || name instanceof ReplyShape.Nil) {
            return type + " has @Fields, so every other element must be a field's name. Return {name, value, ...}.";
        }
        Integer position = name instanceof ReplyShape.Text text ? positions.get(text.value()) : null;
        return position != null ? refusalOfField(position, value) : null;
    }

    /** Refuses the array if none of its pairs can give this component a value. */
    private @Nullable String refusalOfRequired(int position, ReplyShape.Array array) {
        String refusal = type + " needs the field '" + nameAt(position) + "', and this lacks it. "
                + "Return it, or declare that component Optional or @Nullable.";
        // The unknown elements all have one shape, so it is enough to look at one more pair.
        int end = array.elements().size() + (array.rest() != null ? 3 : 0);
        for (int i = 0; i + 1 < end && refusal != null; i += 2) {
            if (mayBeText(array.at(i), nameAt(position))) {
                refusal = refusalOfField(position, array.at(i + 1));
            }
        }
        return refusal;
    }

    private static boolean mayBeText(ReplyShape shape, String expected) {
        if (shape instanceof ReplyShape.Text text) {
            return text.value() == null || text.value().equals(expected);
        }
        return shape instanceof ReplyShape.Any || shape instanceof ReplyShape.AnyOf;
    }

    private @Nullable String refusalOfField(int position, ReplyShape value) {
        return components.get(position).refusalAt(value, "the field '" + nameAt(position) + "'");
    }

    @Override
    public @Nullable String misreading(ReplyShape.Array array) {
        return array.layout() == ReplyShape.Layout.VALUES
                ? "These are values without their names, and " + type + " has @Fields. Return pairs, as HGETALL does, "
                        + "or remove @Fields to read them by position."
                : null;
    }

    /** The pairs are one array after the code, or follow it directly. */
    @Override
    public Object decodePayload(List<?> tuple) {
        return decode(tuple.size() == 2 ? tuple.get(1) : tuple.subList(1, tuple.size()));
    }

    @Override
    public @Nullable String refusalOfPayload(ReplyShape.Array payload) {
        boolean mayBeOne = payload.least() <= 1 && payload.most() >= 1;
        if (mayBeOne && refusal(payload.at(0)) == null) {
            return null;
        }
        return mayBeOne && payload.least() == payload.most() ? refusal(payload.at(0)) : refusal(payload);
    }

    @Override
    public boolean ignoresPayload() {
        return false;
    }

    private String nameAt(int position) {
        return components.get(position).parameter().name();
    }
}
