package io.github.redisscripts.internal.codec.replies;

import io.github.redisscripts.internal.codec.Conversions;
import io.github.redisscripts.internal.contract.ResultSpec;
import io.github.redisscripts.internal.contract.StatusSpec;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The tree of one method's result type. It is built once, and serves decoding, the checks, a receipt's signature and
 * the AOT hints.
 *
 * @param value gives null for the missing value of an {@code Optional} result, and for a result that is no value
 * @param constructors for each of the spec's statuses, those that can take its payload
 */
public record ResultType(ResultSpec spec, ValueDecoder value, List<List<RecordDecoder>> constructors) {

    /** Builds the tree, and reports each type that no reply can become. */
    public static ResultType of(ResultSpec spec, Conversions conversions, Consumer<String> problems) {
        Decoders decoders = new Decoders(conversions, new Scalars(spec.exactNumbers()), problems, new HashMap<>());
        ValueDecoder value = decoders.of(spec.hasValue() ? spec.value() : ValueType.of(Void.class), spec.optional());
        return new ResultType(
                spec,
                value,
                spec.statuses().stream().map(decoders::constructorsOf).toList());
    }

    /** The same tree, for replies in another form. The statuses must be the same statuses, in the same order. */
    public ResultType with(ResultSpec other) {
        return new ResultType(other, value, constructors);
    }

    public List<RecordDecoder> constructorsOf(StatusSpec status) {
        return constructors.get(spec.statuses().indexOf(status));
    }

    ResultType withConstructors(StatusSpec status, List<RecordDecoder> only) {
        List<List<RecordDecoder>> all = new ArrayList<>(constructors);
        all.set(spec.statuses().indexOf(status), only);
        return new ResultType(spec, value, all);
    }

    /** Every node, without what lies inside documents. */
    public Set<ValueDecoder> nodes() {
        Set<ValueDecoder> nodes = new LinkedHashSet<>();
        Deque<ValueDecoder> pending = new ArrayDeque<>(List.of(value));
        constructors.stream()
                .flatMap(List::stream)
                .forEach(record -> record.parts().forEach(part -> pending.add(part.decoder())));
        while (!pending.isEmpty()) {
            ValueDecoder node = pending.remove();
            if (nodes.add(node) && !node.type().isDocument()) {
                node.content().parts().forEach(part -> pending.add(part.decoder()));
            }
        }
        return nodes;
    }

    /** The number of components of its widest record. */
    public int mostComponents() {
        return Stream.concat(
                        nodes().stream()
                                .filter(node -> !node.type().isDocument())
                                .map(ValueDecoder::content),
                        constructors.stream().flatMap(List::stream))
                .mapToInt(decoder -> decoder.parts().size())
                .max()
                .orElse(0);
    }

    /** Whether decoding may call a converter, a serializer or a JSON mapper of the application. */
    public boolean callsApplication() {
        return nodes().stream()
                .map(ValueDecoder::content)
                .anyMatch(content -> (content instanceof ScalarDecoder scalar && !scalar.builtIn())
                        || (content instanceof RecordDecoder record && record.hasConverter()));
    }

    /** Whether a value of such a type is read from any part of a reply. */
    public boolean has(Predicate<ValueType> test) {
        return nodes().stream().map(ValueDecoder::type).anyMatch(type -> !type.isDocument() && test.test(type));
    }
}
