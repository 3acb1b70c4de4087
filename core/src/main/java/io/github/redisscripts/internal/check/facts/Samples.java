package io.github.redisscripts.internal.check.facts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.internal.codec.replies.MapDecoder;
import io.github.redisscripts.internal.codec.replies.ResultType;
import io.github.redisscripts.internal.codec.replies.Sample;
import io.github.redisscripts.internal.codec.replies.ValueDecoder;
import io.github.redisscripts.internal.lua.Bytes;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.NamedResult;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import io.github.redisscripts.internal.lua.values.ValueKind;
import io.github.redisscripts.internal.msgpack.LuaTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds sample replies that represent everything a script may return, so that the decoders can try them. */
public record Samples(ResultType result) {

    /** A table may contain itself. */
    private static final int MAX_DEPTH = 3;

    /** No script spells this name, so a table has it only if the script computes names. */
    private static final String ANY_NAME = "\0";

    public static boolean isResult(Table table) {
        return NamedResult.isSpelledBy(table.site());
    }

    /** Whether no name in the table can make it an error, a status or a RESP3 form. */
    public static boolean isPlain(Table table) {
        // A name that is not a constant is assumed to be none of these names.
        Set<String> names = table.allNames();
        return isResult(table)
                || (Stream.of("err", "ok")
                                .noneMatch(name -> names.contains(name)
                                        && table.field(name).mayBe(ValueKind.STRING))
                        && Collections.disjoint(names, LuaTable.FORMS));
    }

    public static boolean isError(Value value) {
        Table table = value.table();
        return table != null && !isResult(table) && table.field("err").is(ValueKind.STRING);
    }

    /** The items of a table's constructor that have no key; empty if no constructor made it. */
    public static List<Expression> writtenElements(Table table) {
        return table.site() instanceof TableConstructor constructor ? constructor.elements() : List.of();
    }

    /**
     * An array, in each length that could matter.
     *
     * @param least how many of the elements it certainly has
     * @param rest any further elements; null if there are none
     */
    public static Object array(List<?> elements, int least, @Nullable Object rest, ResultType result) {
        if (rest == null && least == elements.size()) {
            return elements;
        }
        List<@Nullable Object> longest = new ArrayList<>(elements);
        if (rest != null) {
            longest.addAll(Collections.nCopies(2 + result.mostComponents(), rest));
        }
        List<List<?>> lengths = new ArrayList<>();
        for (int size = least; size <= longest.size(); size++) {
            lengths.add(rest == null ? longest.subList(0, size) : new Sample.SomeLength(longest.subList(0, size)));
        }
        // A failure is reported for the first choice, which should be the array as it is written.
        lengths.add(0, lengths.remove(elements.size() - least));
        return new Sample(lengths);
    }

    public @Nullable Object of(Type type) {
        return of(type, 0);
    }

    private @Nullable Object of(Type type, int depth) {
        List<@Nullable Object> choices = new ArrayList<>();
        int tables = 0;
        for (Value value : type.values()) {
            // Following every alternative of every element would take exponential time.
            boolean followed = !value.is(ValueKind.TABLE) || depth == 0 || tables++ < 2;
            choices.add(followed ? of(value, depth) : Sample.ANY);
        }
        return choices.size() == 1 ? choices.get(0) : new Sample(choices);
    }

    private @Nullable Object of(Value value, int depth) {
        Double number = value.number();
        String text = value.string();
        Table table = value.table();
        if (number != null) {
            return number % 1 == 0 && Math.abs(number) < 0x1p53 ? (Object) number.longValue() : (Object) number;
        }
        return switch (value.kind()) {
            case NIL -> null;
            case FALSE, TRUE -> value.is(ValueKind.TRUE);
            case NUMBER -> Sample.anyInteger(result.spec());
            case STRING ->
                text != null
                        ? text.getBytes(UTF_8)
                        : Sample.anyString(result.spec(), value.digits().isNumber());
            default -> table != null && depth < MAX_DEPTH ? of(table, depth + 1) : Sample.ANY;
        };
    }

    private @Nullable Object of(Table table, int depth) {
        if (!isPlain(table)) {
            // A status arrives as its text.
            return table.field("ok").is(ValueKind.STRING) && table.allNames().size() == 1 && !takesNames()
                    ? of(table.field("ok"), depth)
                    : Sample.ANY;
        }
        if (isResult(table)) {
            List<@Nullable Object> pairs = namesOf(table, depth);
            Collections.addAll(pairs, true, true);
            for (int i = 0; i < table.elements().size(); i++) {
                Collections.addAll(pairs, i + 1L, of(table.elements().get(i), depth));
            }
            return table.rest().without(ValueKind.NIL).isNever() ? new LuaTable(pairs, Set.of()) : Sample.ANY;
        }
        if (!table.named().isNever()) {
            return namedOf(table, depth);
        }
        return arrayOf(table, depth);
    }

    private Object namedOf(Table table, int depth) {
        List<@Nullable Object> pairs = namesOf(table, depth);
        if (table.numbered().isNever()) {
            LuaTable names = new LuaTable(pairs, Set.of());
            // A name that the script computes may be "ok".
            boolean mayBeStatus = table.hasComputedNames() && table.named().mayBe(ValueKind.STRING);
            return mayBeStatus ? new Sample(List.of(names, Sample.anyString(result.spec(), false))) : names;
        }
        boolean mixed = !table.isModified() && !table.element(1).mayBe(ValueKind.NIL) && hasCertainName(table);
        if (mixed) {
            Collections.addAll(pairs, 1L, of(table.element(1), depth));
            return new LuaTable(pairs, Set.of());
        }
        LuaTable computed = new LuaTable(List.of(Sample.ANY, Sample.ANY), Set.of());
        return hasCertainName(table) ? computed : new Sample(List.of(arrayOf(table, depth), computed));
    }

    private static boolean hasCertainName(Table table) {
        // The names of KEYS and ARGV are rewritten, so they are not fields.
        return table.site() != null
                && table.names().stream()
                        .anyMatch(name -> !table.field(Bytes.toText(name)).mayBe(ValueKind.NIL));
    }

    /** Whether a part of the result may read {@code ok} as a name. */
    private boolean takesNames() {
        return result.nodes().stream()
                .filter(node -> !node.type().isDocument())
                .map(ValueDecoder::content)
                .anyMatch(content -> content instanceof MapDecoder
                        || content.parts().stream().anyMatch(part -> part.name().equals("ok")));
    }

    private List<@Nullable Object> namesOf(Table table, int depth) {
        List<@Nullable Object> pairs = new ArrayList<>();
        for (String name : table.allNames()) {
            Type field = table.field(Bytes.toText(name));
            if (!field.is(ValueKind.NIL)) {
                Collections.addAll(
                        pairs, name.getBytes(ISO_8859_1), field.mayBe(ValueKind.NIL) ? Sample.ANY : of(field, depth));
            }
        }
        if (!table.field(ANY_NAME).is(ValueKind.NIL)) {
            Collections.addAll(pairs, Sample.ANY, Sample.ANY);
        }
        return pairs;
    }

    private Object arrayOf(Table table, int depth) {
        if (table.isModified() && !table.numbered().isNever()) {
            Object element = of(table.numbered().without(ValueKind.NIL), depth);
            return array(List.of(), 0, new Sample(Collections.singletonList(element)), result);
        }
        List<@Nullable Object> elements = new ArrayList<>();
        int least = 0;
        for (Type element : table.elements()) {
            least = element.mayBe(ValueKind.NIL) ? least : elements.size() + 1;
            elements.add(of(element.is(ValueKind.NIL) ? element : element.without(ValueKind.NIL), depth));
        }
        while (elements.size() > least && elements.get(elements.size() - 1) == null) {
            elements.remove(elements.size() - 1);
        }
        Type rest = table.rest().without(ValueKind.NIL);
        return array(elements, least, rest.isNever() ? null : of(rest, depth), result);
    }
}
