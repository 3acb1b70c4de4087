package io.github.redisscripts.check;

import io.github.redisscripts.Reply;
import io.github.redisscripts.codec.Conversions;
import io.github.redisscripts.codec.replies.ReplyDecoder;
import io.github.redisscripts.codec.replies.ReplyShape;
import io.github.redisscripts.contract.ResultSpec;
import io.github.redisscripts.contract.StatusSpec;
import io.github.redisscripts.lua.Bytes;
import io.github.redisscripts.lua.Expression;
import io.github.redisscripts.lua.Expression.FunctionCall;
import io.github.redisscripts.lua.Expression.Index;
import io.github.redisscripts.lua.LuaNode;
import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.NamedResult;
import io.github.redisscripts.lua.values.Flow;
import io.github.redisscripts.lua.values.ReturnSite;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Chooses the form of the reply for a method that does not say, from the script's literal returns. */
public final class ReplyForm {

    private ReplyForm() {}

    /** The result as this script gives it. */
    public static ResultSpec resolve(
            ResultSpec result, LuaScript script, Conversions conversions, Consumer<String> problems) {
        ResultSpec resolved = result.withReply(of(result, script, conversions, problems));
        return resolved.reply() == Reply.EITHER
                ? resolved.withStatuses(result.statuses().stream()
                        .map(status -> inScript(status, script))
                        .toList())
                : resolved;
    }

    /** A script that names an exception, and never spells out its code, does not mean it by a count of 200. */
    private static StatusSpec inScript(StatusSpec status, LuaScript script) {
        if (!(status instanceof StatusSpec.Raised raised)) {
            return status;
        }
        boolean named = ResultNames.mentionsIn(script).stream()
                .filter(Expression::isReachable)
                .anyMatch(mention -> mention.parent() instanceof Index index
                        && index.isMember(NamedResult.GLOBAL, Bytes.of(raised.label())));
        boolean spelled = Flow.returnsOf(script).stream().map(ReturnSite::value).anyMatch(value -> {
            Double number = value.number();
            return number != null
                    ? raised.codes().contains(number.longValue())
                    : raised.codes().texts().stream().anyMatch(text -> text.equals(value.string()));
        });
        return named && !spelled ? new StatusSpec.Raised(raised.codes(), raised.exception(), true) : status;
    }

    static Reply of(ResultSpec result, LuaScript script, Conversions conversions, Consumer<String> problems) {
        if (result.reply() != Reply.AUTO) {
            return result.reply();
        }
        if (result.kind() == ResultSpec.Kind.SCRIPT_RESULT) {
            return Reply.TUPLE;
        }
        List<Expression> names = ResultNames.mentionsIn(script).stream()
                .filter(Expression::isReachable)
                .toList();
        if (!names.isEmpty() && !result.statuses().isEmpty()) {
            return withNames(names, result, script, conversions, problems);
        }
        if (result.statuses().isEmpty() || (result.raisesOnlyByText() && returnsNoCode(result, script, conversions))) {
            return Reply.BARE;
        }
        boolean tables = returns(script, ReturnSite.Shape.ARRAY);
        boolean scalars = returns(script, ReturnSite.Shape.SCALAR);
        if (tables ? scalars : !scalars && !returns(script, ReturnSite.Shape.FIELDS)) {
            problems.accept(unclear(script, tables ? " returns both tables and scalars" : " has no literal return"));
        }
        return tables ? Reply.TUPLE : Reply.BARE;
    }

    private static String unclear(LuaScript script, String reason) {
        return "The method has statuses, and " + script.name() + reason
                + ", so the form of its reply is unclear. Say it with @Script(reply = Reply.TUPLE), BARE or EITHER.";
    }

    /** {@code RESULT} can take either form, so the one doubt is whether the script's other arrays are values. */
    private static Reply withNames(
            List<Expression> names,
            ResultSpec result,
            LuaScript script,
            Conversions conversions,
            Consumer<String> problems) {
        ReplyDecoder bare = new ReplyDecoder(result, "", conversions, problem -> {}).withReply(Reply.BARE);
        if (bare.refusal(ReplyShape.array(List.of(ReplyShape.ANY), 1, ReplyShape.ANY)) != null) {
            return Reply.EITHER;
        }
        List<List<LuaNode>> arrays = Flow.returnsOf(script).stream()
                .map(ReturnSite::items)
                .filter(items -> !items.isEmpty())
                .toList();
        if (arrays.isEmpty()
                && names.stream().allMatch(name -> ResultNames.itemsOf(name).isEmpty())) {
            return Reply.BARE;
        }
        ReplyDecoder tuples = bare.withReply(Reply.TUPLE);
        if (arrays.isEmpty()
                ? !returns(script, ReturnSite.Shape.FIELDS)
                : !arrays.stream().allMatch(array -> isSuccess(array, tuples))) {
            problems.accept(unclear(script, " may return an array that is a value"));
        }
        return Reply.EITHER;
    }

    /** Whether the statuses come as errors, and the arrays that the script returns are plain values. */
    private static boolean returnsNoCode(ResultSpec result, LuaScript script, Conversions conversions) {
        // The method's own decoder reports what is wrong with its types.
        ReplyDecoder tuples = new ReplyDecoder(result, "", conversions, problem -> {}).withReply(Reply.TUPLE);
        boolean raises = script.all(FunctionCall.class).stream().anyMatch(call -> call.callsRedis("error_reply"));
        int arrays = 0;
        int successes = 0;
        for (ReturnSite returned : Flow.returnsOf(script)) {
            raises |= returned.shape() == ReturnSite.Shape.ERROR;
            if (!returned.items().isEmpty()) {
                String text = returned.items().get(0) instanceof Expression first ? first.string() : null;
                if (text != null && result.statusOf(text, true) != null) {
                    return false;
                }
                arrays++;
                successes += isSuccess(returned.items(), tuples) ? 1 : 0;
            }
        }
        return raises && (arrays == 0 || successes < arrays);
    }

    /** Whether an array reads as <code>{0, value}</code>. For a record of two components, <code>{0, 'x'}</code> does not. */
    private static boolean isSuccess(List<LuaNode> array, ReplyDecoder tuples) {
        Double code = array.get(0) instanceof Expression first ? first.number() : null;
        if (code == null || code != 0) {
            return false;
        }
        List<ReplyShape> elements = new ArrayList<>(List.of(ReplyShape.integer(0)));
        int least = 1;
        for (int i = 1; i < array.size(); i++) {
            ReplyShape shape = array.get(i) instanceof Expression element ? shapeOf(element) : null;
            least += shape != null && least == i ? 1 : 0;
            elements.add(shape != null ? shape : ReplyShape.ANY);
        }
        return tuples.refusal(ReplyShape.array(elements, least, null)) == null;
    }

    private static @Nullable ReplyShape shapeOf(Expression element) {
        return element.number() != null ? ReplyShape.INTEGER : element.string() != null ? ReplyShape.TEXT : null;
    }

    private static boolean returns(LuaScript script, ReturnSite.Shape shape) {
        return Flow.returnsOf(script).stream().anyMatch(site -> site.shape() == shape);
    }
}
