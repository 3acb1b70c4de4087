package io.github.redisscripts.check;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.Reply;
import io.github.redisscripts.contract.ResultLayout;
import io.github.redisscripts.contract.ResultSpec;
import io.github.redisscripts.contract.StatusCodes;
import io.github.redisscripts.contract.StatusSpec;
import io.github.redisscripts.contract.types.Creator;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.NamedResult;
import io.github.redisscripts.lua.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each use of {@code RESULT} in a script the reply that it stands for in one method, or says why there is none. */
public final class ResultNames {

    private final ResultSpec spec;
    private final Map<Node, NamedResult> results = new LinkedHashMap<>();
    private final Map<Node, String> faults = new LinkedHashMap<>();

    ResultNames(ResultSpec spec, LuaScript script) {
        this.spec = spec;
        for (Node mention : mentionsIn(script)) {
            try {
                NamedResult result = resolve(mention);
                results.put(result.node(), result);
            } catch (Fault fault) {
                faults.put(fault.at, String.valueOf(fault.getMessage()));
            }
        }
    }

    static List<Node> mentionsIn(LuaScript script) {
        return script.globals().getOrDefault(NamedResult.GLOBAL, List.of());
    }

    /** The items in the braces after a mention's name. */
    static List<Node> itemsOf(Node mention) {
        Node call = useOf(mention);
        return call.is(Kind.CALL) && call.size() == 2 && call.child(1).is(Kind.TABLE)
                ? call.child(1).children()
                : List.of();
    }

    private static Node useOf(Node mention) {
        Node index = mention.parent();
        return index.index() == 0 && index.parent().is(Kind.CALL) ? index.parent() : index;
    }

    public Collection<NamedResult> all() {
        return results.values();
    }

    /** What is wrong with the other uses, by the expression at fault. */
    public Map<Node, String> faults() {
        return faults;
    }

    @Nullable NamedResult at(Node expression) {
        return results.get(expression);
    }

    private NamedResult resolve(Node mention) {
        Node index = mention.parent();
        Node use = useOf(mention);
        if (!index.is(Kind.INDEX)
                || mention.index() != 0
                || !index.child(1).is(Kind.STRING)
                || use.statement().start() == use.start()
                || isInTarget(use)
                || (use.is(Kind.CALL) && !(use.size() == 2 && use.child(1).is(Kind.TABLE)))) {
            throw new Fault(
                    mention,
                    "RESULT is a value to return, and only where it is spelled out."
                            + " Write return RESULT.NAME, or return RESULT.Name{field = value}.");
        }
        NamedResult result = resolve(use, requireNonNull(index.child(1).string()), itemsOf(mention));
        if (result.tuple() && use.parent().isEquality()) {
            throw new Fault(use, "This is a new table, which equals no other. Compare something else.");
        }
        return result;
    }

    private static boolean isInTarget(Node use) {
        return use.statement().is(Kind.ASSIGNMENT) && use.statement().child(0).contains(use);
    }

    private NamedResult resolve(Node use, String name, List<Node> items) {
        List<StatusSpec> named = spec.statuses().stream()
                .filter(status -> status.label().equals(name))
                .toList();
        if (named.isEmpty()) {
            return plainConstant(use, name, items);
        }
        if (named.stream().map(ResultNames::meaningOf).distinct().count() > 1) {
            throw new Fault(use, "The method has several results named " + name + ". Rename one, or return its code.");
        }
        List<Object> payload = payloadOf(named.get(0), use, items);
        if (spec.reply() == Reply.BARE && !payload.isEmpty()) {
            throw new Fault(
                    use,
                    "The method expects a bare reply, which has no payload. Set reply = Reply.TUPLE or Reply.EITHER.");
        }
        // A bare code can be compared, so it is preferred.
        Object bare = spec.reply() == Reply.TUPLE || !payload.isEmpty() ? null : codeOf(named, false);
        Object code = bare != null || spec.reply() == Reply.BARE ? bare : codeOf(named, true);
        if (code == null) {
            throw new Fault(
                    use,
                    "No code gives " + name + " here: its codes mean something else to this method, or are"
                            + " taken for values in a bare reply. Put an @OnStatus with a code of its own on the method.");
        }
        return new NamedResult(
                use, Stream.concat(Stream.of(code), payload.stream()).toList(), bare == null);
    }

    private static Object meaningOf(StatusSpec status) {
        return status instanceof StatusSpec.Raised raised ? raised.exception() : status;
    }

    /** The constant of an enum without {@code @Status}, which is read from its name. */
    private NamedResult plainConstant(Node use, String name, List<Node> items) {
        Set<String> names = new LinkedHashSet<>();
        if (spec.kind() == ResultSpec.Kind.VALUE
                && spec.value().raw().isEnum()
                && !spec.value().isDocument()) {
            Stream.of(spec.value().raw().getEnumConstants())
                    .forEach(constant -> names.add(((Enum<?>) constant).name()));
        }
        if (names.contains(name)) {
            requireNoItems(name, items);
            boolean tuple = spec.reply() == Reply.TUPLE;
            return new NamedResult(use, tuple ? List.of(0L, name) : List.of(name), tuple);
        }
        spec.statuses().forEach(status -> names.add(status.label()));
        String known = names.isEmpty()
                ? " Return an enum or a sealed type with @Status, or add an @OnStatus."
                : " It has " + Prose.list(List.copyOf(names)) + ".";
        throw new Fault(
                use.is(Kind.CALL) ? use.child(0) : use,
                "The method has no result named '" + name + "'." + Spelling.suggest(name, names, known));
    }

    private static void requireNoItems(String name, List<Node> items) {
        if (!items.isEmpty()) {
            throw new Fault(items.get(0), name + " takes no fields. Write RESULT." + name + ".");
        }
    }

    /** The first code that the method reads as one of these statuses, or null. */
    private @Nullable Object codeOf(List<StatusSpec> statuses, boolean inTuple) {
        for (StatusSpec status : statuses) {
            for (StatusCodes.Range range : status.codes().ranges()) {
                for (long code :
                        new long[] {range.from() == Integer.MIN_VALUE ? range.to() : range.from(), range.to()}) {
                    if (status.equals(spec.statusOf(code, inTuple))) {
                        return code;
                    }
                }
            }
            for (String text : status.codes().texts()) {
                if (status.equals(spec.statusOf(text, inTuple))) {
                    return text;
                }
            }
        }
        return null;
    }

    private static List<Object> payloadOf(StatusSpec status, Node use, List<Node> items) {
        List<Creator> creators = status.creators();
        if (creators.stream().allMatch(creator -> creator.parameters().isEmpty())) {
            requireNoItems(status.label(), items);
            return List.of();
        }
        // An exception's constructor may have lost its parameters' names, and one without a payload gets a message.
        if (status instanceof StatusSpec.Raised && items.stream().noneMatch(item -> item.is(Kind.FIELD))) {
            return List.copyOf(items);
        }
        Map<String, Node> fields = fieldsOf(items);
        Creator creator =
                Collections.min(creators, Comparator.comparingLong(candidate -> mismatches(candidate, fields)));
        List<String> names =
                creator.parameters().stream().map(Creator.Parameter::name).toList();
        fields.forEach((name, value) -> {
            if (!names.contains(name)) {
                throw new Fault(value.parent().child(0), unknownField(status.label(), name, names));
            }
        });
        boolean pairs =
                status instanceof StatusSpec.Variant variant && variant.type().fields();
        List<Object> payload = new ArrayList<>();
        int given = 0;
        for (Creator.Parameter parameter : creator.parameters()) {
            Node value = fields.get(parameter.name());
            if (value != null) {
                payload.addAll(pairs ? List.of(parameter.name(), value) : List.of(value));
                given = payload.size();
            } else if (parameter.isRequired()) {
                throw new Fault(use, missingField(status.label(), parameter.name()));
            } else if (!pairs) {
                payload.add(parameter.hasDefault() ? ResultLayout.DEFAULT : NamedResult.GAP);
            }
        }
        return payload.subList(0, given);
    }

    private static Map<String, Node> fieldsOf(List<Node> items) {
        Map<String, Node> fields = new LinkedHashMap<>();
        for (Node item : items) {
            if (!item.is(Kind.FIELD) || !item.child(0).is(Kind.STRING)) {
                throw new Fault(item, "Give each value the name of its component: {name = value}.");
            }
            String name = requireNonNull(item.child(0).string());
            if (fields.put(name, item.child(1)) != null) {
                throw new Fault(item, "The field '" + name + "' is given twice. Remove one.");
            }
        }
        return fields;
    }

    /** How badly a constructor fits. A field that it lacks counts for more than any number that it misses. */
    private static long mismatches(Creator creator, Map<String, Node> fields) {
        long taken = 0;
        long missed = 0;
        for (Creator.Parameter parameter : creator.parameters()) {
            taken += fields.containsKey(parameter.name()) ? 1 : 0;
            missed += !fields.containsKey(parameter.name()) && parameter.isRequired() ? 1 : 0;
        }
        return creator.parameters().isEmpty() ? Long.MAX_VALUE : (fields.size() - taken) * Integer.MAX_VALUE + missed;
    }

    public static String unknownField(String owner, String name, List<String> names) {
        String known = names.contains("arg0")
                ? " Its parameters have names only if it is compiled with -parameters. Else list the values in order."
                : names.isEmpty() ? "" : " It has " + Prose.list(names) + ".";
        return owner + " has no component named '" + name + "'." + Spelling.suggest(name, names, known);
    }

    public static String missingField(String owner, String name) {
        return owner + " needs the field '" + name + "'. Give it, or declare that component Optional or @Nullable.";
    }

    /** Ends the reading of one use. */
    private static final class Fault extends RuntimeException {

        final transient Node at;

        Fault(Node at, String message) {
            super(message, null, false, false);
            this.at = at;
        }
    }
}
