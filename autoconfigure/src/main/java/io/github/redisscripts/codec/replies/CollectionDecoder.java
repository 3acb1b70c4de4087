package io.github.redisscripts.codec.replies;

import io.github.redisscripts.codec.ConversionFailure;
import io.github.redisscripts.codec.replies.ReplyShape.Layout;
import io.github.redisscripts.contract.types.ValueType;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decodes a list, a set or a Java array. */
final class CollectionDecoder extends ArrayDecoder {

    /** What the strings of a flat reply become when the elements are records of two components. */
    enum Pairs {
        /** The elements are not such records, or it is not known whether they have a converter. */
        NONE,
        /** Two strings give one record, as {@code WITHSCORES} needs. */
        READ,
        /** Each string goes to the record's converter. */
        CONVERTED
    }

    private final TypedDecoder element;
    private final Pairs pairs;

    CollectionDecoder(ValueType type, TypedDecoder element, Pairs pairs) {
        super(type);
        this.element = element;
        this.pairs = pairs;
    }

    @Override
    Object decodeArray(List<?> elements) {
        List<@Nullable Object> values = new ArrayList<>(elements.size());
        if (pairs == Pairs.READ && !elements.isEmpty() && Replies.isScalar(elements.get(0))) {
            requirePairs(elements);
            for (int i = 0; i < elements.size(); i += 2) {
                values.add(decodePair(elements, i));
            }
        } else {
            for (int i = 0; i < elements.size(); i++) {
                values.add(element.decodeAt(elements, i));
            }
        }
        Class<?> raw = type.raw();
        return raw.isArray()
                ? toArray(values, raw.componentType())
                : raw == Set.class ? new LinkedHashSet<>(values) : values;
    }

    private @Nullable Object decodePair(List<?> elements, int index) {
        try {
            return element.decode(elements.subList(index, index + 2));
        } catch (ConversionFailure ex) {
            throw ex.in("in pair " + (index / 2 + 1) + ",");
        }
    }

    private static Object toArray(List<@Nullable Object> values, Class<?> elementClass) {
        Object array = Array.newInstance(elementClass, values.size());
        for (int i = 0; i < values.size(); i++) {
            Array.set(array, i, values.get(i));
        }
        return array;
    }

    @Override
    public @Nullable String refusalOfArray(ReplyShape.Array array) {
        if (pairs != Pairs.READ || array.least() == 0) {
            return refusalOfElements(array);
        }
        return ReplyAcceptor.ofEveryChoice(
                array.at(0),
                first -> first instanceof ReplyShape.Int || first instanceof ReplyShape.Text
                        ? refusalOfPairs(array)
                        : refusalOfElements(array));
    }

    private @Nullable String refusalOfElements(ReplyShape.Array array) {
        String refusal = null;
        for (int i = 0; i < array.least() && refusal == null; i++) {
            refusal = element.refusalAt(array.at(i), "element " + (i + 1));
        }
        return refusal;
    }

    private @Nullable String refusalOfPairs(ReplyShape.Array array) {
        String refusal = refusalOfOdd(array);
        for (int i = 0; i < array.least() && refusal == null; i += 2) {
            refusal = element.refusalAt(ReplyShape.tuple(List.of(array.at(i), array.at(i + 1))), "pair " + (i / 2 + 1));
        }
        return refusal;
    }

    @Override
    public @Nullable String misreading(ReplyShape.Array array) {
        if (pairs == Pairs.READ && (array.layout() == Layout.VALUES || array.layout() == Layout.LIST)) {
            return ReplyAcceptor.ofEveryChoice(
                    array.at(0),
                    first -> first instanceof ReplyShape.Array
                            ? null
                            : "These are single values, and " + type + " would read them as pairs. Ask for pairs, as "
                                    + "WITHSCORES does, or put @Json on the element type if each value is JSON.");
        }
        if (pairs == Pairs.CONVERTED && (array.layout() == Layout.SCORES || array.layout() == Layout.FIELDS)) {
            return "These are pairs, but " + type.element() + " has a Converter, which would get each string alone. "
                    + "Declare a Map, or a record that has no converter.";
        }
        return array.rest() instanceof ReplyShape.Array each ? element.misreading(each) : null;
    }
}
