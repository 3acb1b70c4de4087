package io.github.redisscripts.internal.program;

import io.github.redisscripts.internal.lua.Edits;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.MethodCall;
import io.github.redisscripts.internal.lua.Field;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.NamedResult;
import io.github.redisscripts.internal.lua.Statement.Return;
import io.github.redisscripts.internal.program.NumberPrelude.Helper;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Rewrites the places where a script calls or mentions a {@link TextFunction}, for {@link NumberText}. */
final class TextFunctionUses {

    private final LuaScript script;
    private final Edits edits;
    private final NumberPrelude prelude;
    private final TextOperands operands;

    /** The names that the script gives to fields of its own tables. */
    private final Set<String> ownFields = new HashSet<>();

    TextFunctionUses(LuaScript script, Edits edits, NumberPrelude prelude, TextOperands operands) {
        this.script = script;
        this.edits = edits;
        this.prelude = prelude;
        this.operands = operands;
        script.all(Field.class).forEach(field -> ownFields.add(field.key().string()));
        script.all(Index.class).stream()
                .filter(Index::isAssignedTo)
                .forEach(index -> ownFields.add(index.key().string()));
    }

    void rewrite() {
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
    }

    /** A tail call would take the script's line off the stack, where a writer's error looks for that line. */
    void preventTailCalls() {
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
                && (operands.escapes(function.library)
                        || !script.mentionsOf("_G").isEmpty())
                && !index.table().origin().isGlobal(NamedResult.GLOBAL)
                && Input.of(index.table()) == null;
    }

    /** @param certain whether the syntax shows that the expression is the only candidate function */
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
                boolean constant = call.arguments().stream()
                        .allMatch(value -> value.isConstant() && !operands.mayBeLongNumber(value));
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
            // The last argument may stand for several values, and __replacement would keep only the first value.
            return false;
        }
        for (int i = first; i <= takesText.lastIndexOf(true); i++) {
            Expression argument = arguments.get(i);
            if (function == TextFunction.GSUB && i == 2) {
                operands.replacement(argument);
            } else if (takesText.get(i) && i == arguments.size() - 1 && mayExpand(argument)) {
                edits.wrap(argument, " " + prelude.use(Helper.TEXTS) + "(1, ", ")");
            } else if (takesText.get(i)) {
                operands.operand(argument);
            }
        }
        return true;
    }

    /** Rounding is the usual call before a number becomes text, and {@code __text} is cheaper than {@code __texts}. */
    private static boolean mayExpand(Expression value) {
        return value.mayExpand() && !value.calls("math", "floor") && !value.calls("math", "ceil");
    }
}
