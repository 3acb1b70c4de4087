package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.Reply;
import io.github.redisscripts.internal.check.facts.ReturnedCode;
import io.github.redisscripts.internal.check.facts.Samples;
import io.github.redisscripts.internal.codec.replies.Decoder;
import io.github.redisscripts.internal.codec.replies.ListDecoder;
import io.github.redisscripts.internal.codec.replies.MapDecoder;
import io.github.redisscripts.internal.codec.replies.ObjectDecoder;
import io.github.redisscripts.internal.codec.replies.RecordDecoder;
import io.github.redisscripts.internal.codec.replies.ResultType;
import io.github.redisscripts.internal.codec.replies.ValueDecoder;
import io.github.redisscripts.internal.contract.ResultSpec;
import io.github.redisscripts.internal.contract.StatusSpec;
import io.github.redisscripts.internal.lua.Bytes;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A place in a reply, and what the result type expects there.
 *
 * @param expected null where that depends on the run or nothing is read, so that anything may be right
 * @param whole whether it is the reply itself
 * @param named whether it lies within a table with names
 */
record ReplyPlace(ResultType result, @Nullable ValueDecoder expected, boolean whole, boolean named) {

    static final int ANY_INDEX = -1;

    static ReplyPlace ofReply(ResultType result) {
        return new ReplyPlace(result, result.spec().hasValue() ? result.value() : null, true, false);
    }

    @Nullable Decoder content() {
        return expected == null ? null : expected.content();
    }

    /** Whether an integer could be right here, and a fraction could not. */
    boolean needsWholeNumber() {
        return expected == null
                ? whole
                : !expected.takesFractions() && expected.content().parts().isEmpty();
    }

    /** The record or constructor that takes this table's names; null if there is none. */
    @Nullable RecordDecoder recordFor(Table table) {
        if (!Samples.isResult(table)) {
            return content() instanceof RecordDecoder record ? record : null;
        }
        Set<String> names = table.allNames();
        return constructorsFor(table).stream()
                .filter(constructor -> !names.isEmpty() || statusOf(table) instanceof StatusSpec.Variant)
                .max(Comparator.comparingLong(
                        constructor -> constructor.creator().fit(name -> names.contains(Bytes.of(name)))))
                .orElse(null);
    }

    /**
     * Whether the table has only named fields, and the result reads them here. The result does not read the fields of
     * an error or a status.
     */
    boolean readsNamesOf(Table table) {
        if (Samples.isResult(table)) {
            return recordFor(table) != null;
        }
        boolean takesNames = content() instanceof RecordDecoder
                || content() instanceof MapDecoder
                || content() instanceof ObjectDecoder
                || (expected == null && !whole);
        Set<String> names = table.allNames();
        boolean status = names.equals(Set.of("ok")) && table.field("ok").mayBe(ValueKind.STRING) && !has("ok");
        boolean error =
                names.contains("err") && table.field("err").mayBe(ValueKind.STRING) && (!named || names.size() == 1);
        boolean form = names.equals(Set.of("map")) && !has("map");
        return takesNames
                && table.numbered().isNever()
                && !table.named().isNever()
                && table.reply() == null
                && !status
                && !error
                && !form;
    }

    boolean has(String name) {
        return content() instanceof RecordDecoder record
                && record.parts().stream().anyMatch(part -> part.name().equals(name));
    }

    ReplyPlace field(Decoder.Part component) {
        return new ReplyPlace(result, component.decoder(), false, true);
    }

    /** The place of the values of a table whose names no record takes. */
    ReplyPlace values() {
        return new ReplyPlace(result, content() instanceof MapDecoder map ? map.value() : expected, false, true);
    }

    /** Whether an array here is a tuple. */
    boolean holdsTuple(Table array) {
        return whole && (result.spec().reply() != Reply.BARE || Samples.isResult(array));
    }

    /** The place of an array's element, counted from 0. */
    ReplyPlace element(Table array, int index) {
        if (holdsTuple(array)) {
            return payload(array, index);
        }
        if (content() instanceof RecordDecoder record) {
            return record.readsPairs() ? at(null) : among(record, index);
        }
        if (content() instanceof ListDecoder list) {
            RecordDecoder pair = list.pair();
            Type first = array.element(1);
            if (pair == null || pair.hasConverter() || first.has(ValueKind.TABLE)) {
                return at(list.element());
            }
            return first.has(ValueKind.UNKNOWN) ? at(null) : among(pair, index);
        }
        return content() instanceof MapDecoder map ? among(map, index) : at(expected);
    }

    private ReplyPlace payload(Table tuple, int index) {
        if (index <= 0 || codeOf(tuple) == null) {
            return at(null);
        }
        if (statusOf(tuple) == null) {
            return at(expected);
        }
        // The payload chooses among an exception's constructors.
        List<RecordDecoder> constructors = constructorsFor(tuple);
        RecordDecoder only = constructors.size() == 1 ? constructors.get(0) : null;
        return only == null || only.readsPairs() ? at(null) : among(only, index - 1);
    }

    private static @Nullable Object codeOf(Table tuple) {
        return ReturnedCode.codeOf(tuple.element(1).certain());
    }

    private @Nullable StatusSpec statusOf(Table tuple) {
        Object code = codeOf(tuple);
        if (code instanceof Long number) {
            return result.spec().statusOf(number, true);
        }
        return code instanceof String text ? result.spec().statusOf(text, true) : null;
    }

    private List<RecordDecoder> constructorsFor(Table tuple) {
        StatusSpec status = statusOf(tuple);
        return status == null ? List.of() : result.constructorsOf(status);
    }

    /** Whether the result does not depend on what follows the code of this tuple. */
    boolean ignoresPayloadOf(Table tuple) {
        StatusSpec status = statusOf(tuple);
        return holdsTuple(tuple)
                && codeOf(tuple) != null
                && !Samples.isResult(tuple)
                && (status instanceof StatusSpec.Variant
                        ? constructorsFor(tuple).get(0).parts().isEmpty()
                        : status != null || result.spec().kind() == ResultSpec.Kind.VOID);
    }

    /** The place of an element in an array that repeats the container's parts, as a map repeats key and value. */
    private ReplyPlace among(Decoder container, int index) {
        List<Decoder.Part> parts = container.parts();
        boolean known = index != ANY_INDEX && !parts.isEmpty();
        return at(known ? parts.get(index % parts.size()).decoder() : null);
    }

    private ReplyPlace at(@Nullable ValueDecoder inner) {
        return new ReplyPlace(result, inner, false, named);
    }
}
