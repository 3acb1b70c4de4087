package io.github.redisscripts.internal.check.facts;

import io.github.redisscripts.Reply;
import io.github.redisscripts.internal.contract.ResultSpec;
import io.github.redisscripts.internal.contract.StatusCodes;
import io.github.redisscripts.internal.contract.StatusSpec;
import io.github.redisscripts.internal.contract.types.Creator;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.StringLiteral;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.Field;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.NamedResult;
import io.github.redisscripts.internal.lua.Statement.Assignment;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Resolves each use of {@code RESULT} in a script to a reply of one method, or explains why the use is wrong. */
public final class ResultNames {

    private final ResultSpec spec;
    private final LuaScript script;
    private final Map<Expression, NamedResult> results = new LinkedHashMap<>();

    /** What is wrong with the other uses, by the expression at fault. */
    public final Map<LuaNode, String> faults = new LinkedHashMap<>();

    ResultNames(ResultSpec spec, LuaScript script) {
        this.spec = spec;
        this.script = script;
        for (Expression mention : script.mentionsOf(NamedResult.GLOBAL)) {
            try {
                NamedResult result = resolve(mention);
                results.put(result.node(), result);
            } catch (Fault fault) {
                faults.put(fault.at, String.valueOf(fault.getMessage()));
            }
        }
    }

    private static @Nullable TableConstructor bracesOf(Expression use) {
        return use instanceof Call call
                        && call.arguments().size() == 1
                        && call.argument(0) instanceof TableConstructor braces
                ? braces
                : null;
    }

    public Collection<NamedResult> all() {
        return results.values();
    }

    public @Nullable NamedResult at(Expression expression) {
        return results.get(expression);
    }

    private NamedResult resolve(Expression mention) {
        Index index = mention.indexedBy();
        String name = index == null ? null : index.spelledKey();
        Expression use = index == null ? mention : Objects.requireNonNullElse(index.calledBy(), index);
        TableConstructor braces = bracesOf(use);
        if (name == null
                || use.statement().start() == use.start()
                || isInTarget(use)
                || (use instanceof Call && braces == null)) {
            throw new Fault(
                    mention,
                    "RESULT is a value to return, and only where it is spelled out."
                            + " Write return RESULT.NAME, or return RESULT.Name{field = value}.");
        }
        NamedResult result = resolve(use, name, braces == null ? List.of() : braces.items());
        if (result.marked() && use.parent().isEquality()) {
            throw new Fault(use, "This is a new table, which equals no other. Compare something else.");
        }
        return result;
    }

    private static boolean isInTarget(Expression use) {
        return use.statement() instanceof Assignment assignment
                && assignment.targets().stream().anyMatch(target -> target.contains(use));
    }

    private NamedResult resolve(Expression use, String name, List<LuaNode> items) {
        List<StatusSpec> named = spec.statuses().stream()
                .filter(status -> status.label().equals(name))
                .toList();
        if (named.isEmpty()) {
            return plainConstant(use, name, items);
        }
        if (named.stream().map(ResultNames::meaningOf).distinct().count() > 1) {
            throw new Fault(use, "The method has several results named " + name + ". Rename one, or return its code.");
        }
        StatusSpec status = named.get(0);
        boolean hasFields = status.creators().stream()
                .anyMatch(creator -> !creator.parameters().isEmpty());
        if (hasFields) {
            checkFields(status, use, items);
        } else {
            requireNoItems(name, items);
        }
        // A case without fields is rewritten to its bare code, which the script can compare.
        boolean marked = hasFields || status instanceof StatusSpec.Raised || spec.reply() == Reply.TUPLE;
        Object code = codeOf(named);
        if (code == null) {
            throw new Fault(
                    use,
                    "No code gives " + name + " here: its codes mean something else to this method."
                            + " Put an @OnStatus with a code of its own on the method.");
        }
        return new NamedResult(use, List.of(code), items, marked);
    }

    private static Object meaningOf(StatusSpec status) {
        return status instanceof StatusSpec.Raised raised ? raised.exception() : status;
    }

    /** The constant of an enum without {@code @Status}, which is read from its name. */
    private NamedResult plainConstant(Expression use, String name, List<LuaNode> items) {
        Set<String> names = new LinkedHashSet<>();
        if (spec.kind() == ResultSpec.Kind.VALUE && !spec.value().isDocument()) {
            names.addAll(spec.value().constantNames());
        }
        if (names.contains(name)) {
            requireNoItems(name, items);
            boolean tuple = spec.reply() == Reply.TUPLE;
            return new NamedResult(use, tuple ? List.of(0L, name) : List.of(name), List.of(), tuple);
        }
        spec.statuses().forEach(status -> names.add(status.label()));
        String known = names.isEmpty()
                ? " Return an enum or a sealed type of records, or add an @OnStatus."
                : " It has " + Wording.list(names) + ".";
        throw new Fault(
                use instanceof FunctionCall call ? call.function() : use,
                "The method has no result named '" + name + "'." + Spelling.suggest(name, names, known));
    }

    private static void requireNoItems(String name, List<LuaNode> items) {
        if (!items.isEmpty()) {
            throw new Fault(items.get(0), name + " takes no fields. Write RESULT." + name + ".");
        }
    }

    /** The first code that the method reads as one of these statuses, or null. */
    private @Nullable Object codeOf(List<StatusSpec> statuses) {
        for (StatusSpec status : statuses) {
            for (StatusCodes.Range range : status.codes().ranges()) {
                for (long code :
                        new long[] {range.from() == Integer.MIN_VALUE ? range.to() : range.from(), range.to()}) {
                    if (status.equals(spec.statusOf(code, true))) {
                        return code;
                    }
                }
            }
            for (String text : status.codes().texts()) {
                if (status.equals(spec.statusOf(text, true))) {
                    return text;
                }
            }
        }
        return null;
    }

    private void checkFields(StatusSpec status, Expression use, List<LuaNode> items) {
        // An exception's constructor may have lost its parameters' names, and a constructor without a payload gets a
        // message.
        if (status instanceof StatusSpec.Raised && items.stream().noneMatch(item -> item instanceof Field)) {
            return;
        }
        Map<String, Expression> fields = fieldsOf(items);
        Creator creator = status.creators().stream()
                .filter(candidate -> !candidate.parameters().isEmpty())
                .max(Comparator.comparingLong(candidate -> candidate.fit(fields::containsKey)))
                .orElseThrow();
        List<String> names =
                creator.parameters().stream().map(Creator.Parameter::name).toList();
        fields.forEach((name, value) -> {
            if (!names.contains(name)) {
                throw new Fault(((Field) value.parent()).key(), unknownField(status.label(), name, names));
            }
        });
        for (Creator.Parameter parameter : creator.parameters()) {
            if (parameter.isRequired() && !fields.containsKey(parameter.name()) && !mayAssign(parameter.name())) {
                throw new Fault(use, missingField(status.label(), parameter.name()));
            }
        }
    }

    /** Whether the script may give the field later. */
    private boolean mayAssign(String name) {
        return script.all(Index.class).stream()
                .anyMatch(
                        index -> index.isAssignedTo() && name.equals(index.key().string()));
    }

    private static Map<String, Expression> fieldsOf(List<LuaNode> items) {
        Map<String, Expression> fields = new LinkedHashMap<>();
        for (LuaNode item : items) {
            if (!(item instanceof Field field) || !(field.key() instanceof StringLiteral)) {
                throw new Fault(item, "Give each value the name of its component: {name = value}.");
            }
            String name = Objects.requireNonNull(field.key().string());
            if (fields.put(name, field.value()) != null) {
                throw new Fault(item, "The field '" + name + "' is given twice. Remove one.");
            }
        }
        return fields;
    }

    public static String unknownField(String owner, String name, List<String> names) {
        String listed = names.isEmpty() ? "" : " It has " + Wording.list(names) + ".";
        String known = names.contains("arg0")
                ? " Its parameters have names only if it is compiled with -parameters. Otherwise, list the values in order."
                : listed;
        return owner + " has no component named '" + name + "'." + Spelling.suggest(name, names, known);
    }

    public static String missingField(String owner, String name) {
        return owner + " needs the field '" + name + "'. Give it, or declare that component Optional or @Nullable.";
    }

    /** Stops resolving one use of {@code RESULT}. */
    private static final class Fault extends RuntimeException {

        final transient LuaNode at;

        Fault(LuaNode at, String message) {
            super(message, null, false, false);
            this.at = at;
        }
    }
}
