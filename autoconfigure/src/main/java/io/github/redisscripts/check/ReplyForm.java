package io.github.redisscripts.check;

import io.github.redisscripts.Reply;
import io.github.redisscripts.contract.ResultSpec;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Result;
import java.util.function.Consumer;

/** Chooses between {@code BARE} and {@code TUPLE} for a method that does not say, from the script's literal returns. */
public final class ReplyForm {

    private ReplyForm() {}

    public static Reply of(ResultSpec result, LuaScript script, Consumer<String> problems) {
        if (result.reply() != Reply.AUTO) {
            return result.reply();
        }
        if (result.kind() == ResultSpec.Kind.SCRIPT_RESULT) {
            return Reply.TUPLE;
        }
        if (result.statuses().isEmpty() || (result.raisesOnlyByText() && returnsNoCode(result, script))) {
            return Reply.BARE;
        }
        boolean tables = script.returnsLiteralTable();
        if (tables == script.returnsLiteralScalar()) {
            problems.accept(
                    "The method has statuses, and " + script.name()
                            + (tables ? " returns both tables and scalars" : " has no literal return")
                            + ", so the form of its reply is unclear. Say it with @Script(reply = Reply.TUPLE), BARE or EITHER.");
        }
        return tables ? Reply.TUPLE : Reply.BARE;
    }

    /** Whether the statuses come as errors, and the arrays that the script returns are plain values. */
    private static boolean returnsNoCode(ResultSpec result, LuaScript script) {
        boolean raises = script.all(Kind.CALL).stream().anyMatch(call -> call.callsRedis("error_reply"));
        int arrays = 0;
        int successes = 0;
        for (Result returned : script.results()) {
            raises |= returned.shape() == Result.Shape.ERROR;
            if (returned.shape() == Result.Shape.ARRAY && returned.value().size() > 0) {
                Node first = returned.value().child(0);
                String text = first.string();
                if (text != null && result.statusOf(text, true) != null) {
                    return false;
                }
                arrays++;
                successes += isSuccess(returned.value(), result) ? 1 : 0;
            }
        }
        return raises && (arrays == 0 || successes < arrays);
    }

    // {0, 'x'} is the record itself: as a tuple, its payload would be a table.
    private static boolean isSuccess(Node array, ResultSpec result) {
        Double code = array.child(0).number();
        boolean spellsRecord = result.value().raw().isRecord()
                && !result.value().isDocument()
                && (array.size() > 2 || (array.size() == 2 && array.child(1).isConstant()));
        return code != null && code == 0 && !spellsRecord;
    }
}
