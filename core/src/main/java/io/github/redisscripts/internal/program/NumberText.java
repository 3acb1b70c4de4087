package io.github.redisscripts.internal.program;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.github.redisscripts.internal.lua.Bytes;
import io.github.redisscripts.internal.lua.Edits;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.MethodCall;
import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.Expression.Parentheses;
import io.github.redisscripts.internal.lua.Expression.StringLiteral;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.Field;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.NamedResult;
import io.github.redisscripts.internal.lua.Operator;
import io.github.redisscripts.internal.lua.Statement.CallStatement;
import io.github.redisscripts.internal.lua.Statement.Return;
import io.github.redisscripts.internal.program.NumberPrelude.Helper;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a script write its numbers by the rule of docs/numbers.md. The edits follow from the script's syntax alone, so
 * a script stores the same bytes under every Java signature.
 *
 * <p>Where the syntax shows that a value becomes text, it goes through {@code __text}. Any other mention of a {@link
 * TextFunction} goes through {@code __writer}, which knows Lua's own functions by identity. So an alias is covered, and
 * a function of the script's own is left alone.
 */
final class NumberText {

    private final LuaScript script;
    private final Edits edits;
    private final NumberPrelude prelude;

    /** The globals that the script passes on or stores, or whose entries it assigns to. */
    private final Set<String> escaping;

    /** The names that the script gives to fields of its own tables. */
    private final Set<String> ownFields = new HashSet<>();

    private NumberText(LuaScript script, Edits edits, NumberPrelude prelude) {
        this.prelude = prelude;
        this.script = script;
        this.edits = edits;
        this.escaping = script.globals().keySet().stream()
                .filter(global -> !script.onlyReads(global))
                .collect(toSet());
        script.all(Field.class).forEach(field -> ownFields.add(field.key().string()));
        script.all(Index.class).stream()
                .filter(Index::isAssignedTo)
                .forEach(index -> ownFields.add(index.key().string()));
    }

    /** Makes the edits, and adds the Lua that they call to the prelude. */
    static void rewrite(LuaScript script, Edits edits, NumberPrelude prelude) {
        new NumberText(script, edits, prelude).rewrite();
    }

    private void rewrite() {
        for (Binary operation : script.all(Binary.class)) {
            if (operation.is(Operator.CONCAT)) {
                operation.operands().forEach(this::concatenated);
            }
        }
        script.mentionsOf("tostring").forEach(name -> mention(name, List.of(TextFunction.TOSTRING), true));
        for (Index index : script.all(Index.class)) {
            List<TextFunction> candidates = Stream.of(TextFunction.values())
                    .filter(function -> mayBe(index, function))
                    .toList();
            boolean certain = index.key().string() != null
                    && candidates.stream().allMatch(function -> function.isInLibrary(index.table()));
            mention(index, candidates, certain);
        }
        script.all(MethodCall.class).forEach(this::method);
        script.all(FunctionCall.class).forEach(this::message);
        // A tail call would take the script's line off the stack, where a writer's error looks for it.
        for (FunctionCall call : script.all(FunctionCall.class)) {
            if (call.parent() instanceof Return exit
                    && exit.values().size() == 1
                    && prelude.writers().stream()
                            .anyMatch(writer -> writer.hasOneResult() && call.calls(writer.library, writer.member))) {
                edits.wrap(call, "(", ")");
            }
        }
    }

    /** An unknown table may be the function's library only if the script passes that library on. */
    private boolean mayBe(Index index, TextFunction function) {
        String name = index.key().string();
        if (function.isInLibrary(index.table())) {
            return name == null ? function != TextFunction.SHA1HEX : name.equals(function.member);
        }
        return function.member.equals(name)
                && (escaping.contains(function.library)
                        || !script.mentionsOf("_G").isEmpty())
                && !index.table().origin().isGlobal(NamedResult.GLOBAL)
                && Input.of(index.table()) == null;
    }

    /** @param certain whether the syntax shows that it is the one candidate */
    private void mention(Expression function, List<TextFunction> candidates, boolean certain) {
        if (candidates.isEmpty() || function.isAssignedTo() || function.indexedBy() != null) {
            return;
        }
        FunctionCall call = function.calledBy();
        if (!certain || call == null || !wrapArguments(candidates.get(0), call.arguments(), 0)) {
            candidates.forEach(prelude::useWriter);
            // The space is for a keyword that touches the expression.
            edits.wrap(function, " " + prelude.use(Helper.WRITER) + "(", ")");
        }
    }

    private void method(MethodCall call) {
        for (TextFunction function : TextFunction.values()) {
            if (function.library.equals("string") && function.member.equals(call.method()) && function.texts != 1) {
                boolean mayBeOwn = call.receiver().string() == null
                        && (ownFields.contains(call.method()) || ownFields.contains("__index"));
                boolean constant =
                        call.arguments().stream().allMatch(value -> value.isConstant() && !mayBeLongNumber(value));
                if ((mayBeOwn && !constant) || !wrapArguments(function, call.receiverAndArguments(), 1)) {
                    edits.wrap(call.receiver(), " " + prelude.useWriter(function) + "(", ", '" + call.method() + "')");
                }
            }
        }
    }

    /** Wraps the arguments from {@code first} on that become text. Returns false if the syntax does not show which. */
    private boolean wrapArguments(TextFunction function, List<Expression> arguments, int first) {
        List<Boolean> takesText = function.takesText(arguments);
        if (takesText == null || (takesText.contains(true) && takesText.size() > arguments.size())) {
            return false;
        }
        if (function == TextFunction.GSUB && arguments.size() == function.texts && mayExpand(arguments.get(2))) {
            // The last argument may stand for several values, of which __replacement would keep one.
            return false;
        }
        for (int i = first; i <= takesText.lastIndexOf(true); i++) {
            Expression argument = arguments.get(i);
            if (function == TextFunction.GSUB && i == 2) {
                replacement(argument);
            } else if (takesText.get(i) && i == arguments.size() - 1 && mayExpand(argument)) {
                edits.wrap(argument, " " + prelude.use(Helper.TEXTS) + "(1, ", ")");
            } else if (takesText.get(i)) {
                operand(argument);
            }
        }
        return true;
    }

    /** Rounding is the usual call before a number becomes text, and {@code __text} is cheaper than {@code __texts}. */
    private static boolean mayExpand(Expression value) {
        return value.mayExpand() && !value.calls("math", "floor") && !value.calls("math", "ceil");
    }

    private void message(FunctionCall call) {
        boolean fails = call.calls("assert") && call.parent() instanceof CallStatement;
        if (call.calls("error") || fails || call.callsRedis("log")) {
            call.arguments().stream()
                    .skip(call.calls("error") ? 0 : 1)
                    .filter(value -> !value.mayExpand())
                    .forEach(this::operand);
        }
    }

    private void operand(Expression value) {
        if (mayBeLongNumber(value)) {
            edits.wrap(value, " " + prelude.use(Helper.TEXT) + "(", ")");
        }
    }

    private void replacement(Expression value) {
        if (value.string() == null) {
            edits.wrap(value, " " + prelude.use(Helper.REPLACEMENT) + "(", ")");
        }
    }

    /**
     * Keeps the name in an error such as "attempt to concatenate field 'owner' (a nil value)". Lua finds that name in
     * the bytecode, by following the first jump, so it finds the last operand of {@code a and b or t.owner}. That
     * operand is read only if the value is nil or false.
     */
    private void concatenated(Expression value) {
        Expression inner = value;
        while (inner instanceof Parentheses parentheses) {
            inner = parentheses.inner();
        }
        String path = pathOf(inner);
        if (path != null && mayBeLongNumber(value)) {
            String text = prelude.use(Helper.TEXT);
            edits.wrap(value, " (" + text + " and " + text + "(", ") or " + path + ")");
        } else if (inner instanceof Index index
                && index.key() instanceof StringLiteral name
                && mayBeLongNumber(value)) {
            String key = "[" + Bytes.quoted(requireNonNull(name.string())) + "]";
            edits.wrap(value, " ({" + key + " = " + prelude.use(Helper.TEXT) + "(", ")})" + key);
        } else {
            operand(value);
        }
    }

    /** The Lua of a local, or of a path from one such as {@code rows[i].owner}; null for any other expression. */
    private static @Nullable String pathOf(Expression value) {
        StringBuilder keys = new StringBuilder();
        Expression table = value;
        for (; table instanceof Index index; table = index.table()) {
            String key = index.key() instanceof StringLiteral name
                    ? Bytes.quoted(requireNonNull(name.string()))
                    : localOf(index.key());
            if (key == null) {
                return null;
            }
            keys.insert(0, "[" + key + "]");
        }
        return localOf(table) == null ? null : localOf(table) + keys;
    }

    private static @Nullable String localOf(Expression value) {
        return value instanceof Name name && name.variable() != null ? name.text() : null;
    }

    private boolean mayBeLongNumber(Expression value) {
        Expression origin = value.origin();
        Double number = value.number();
        Input input = Input.ofEntry(value);
        if (input != null) {
            return escaping.contains(input.name());
        }
        return number != null
                ? Math.abs(number) >= 1e12
                : !value.isConstant()
                        && !(origin instanceof TableConstructor)
                        && !origin.is(Operator.CONCAT)
                        && !origin.calls("tostring");
    }
}
