package io.github.redisscripts.internal.check.facts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.Reply;
import io.github.redisscripts.internal.codec.replies.ReplyDecoder;
import io.github.redisscripts.internal.codec.replies.ResultType;
import io.github.redisscripts.internal.codec.replies.Sample;
import io.github.redisscripts.internal.contract.ResultSpec;
import io.github.redisscripts.internal.contract.StatusSpec;
import io.github.redisscripts.internal.lua.Bytes;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.Expression.Vararg;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.NamedResult;
import io.github.redisscripts.internal.lua.values.Flow;
import io.github.redisscripts.internal.lua.values.ReturnSite;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Chooses the form of the reply for a method that does not declare a form, by the rule in docs/reference/results.md.
 */
public final class ReplyForm {

    private final ResultType type;
    private final ResultSpec spec;
    private final LuaScript script;
    private final List<ReturnSite> returns;

    /** The mentions of {@code RESULT} that can run. */
    private final List<Expression> names;

    private ReplyForm(ResultType type, LuaScript script) {
        this.type = type;
        this.spec = type.spec();
        this.script = script;
        this.returns = Flow.returnsOf(script);
        this.names = script.mentionsOf(NamedResult.GLOBAL).stream()
                .filter(Expression::isReachable)
                .toList();
    }

    /** The result as this script gives it. */
    public static ResultType resolve(ResultType type, LuaScript script, Consumer<String> problems) {
        ReplyForm reader = new ReplyForm(type, script);
        ResultSpec spec = type.spec();
        if (spec.reply() == Reply.BARE) {
            return type;
        }
        Reply form = spec.reply() == Reply.AUTO ? reader.choose(problems) : spec.reply();
        return type.with(spec.withReply(form).withBareCodes(reader::bareCodesOf));
    }

    /** If a script raises an exception only by {@code RESULT.Name}, a bare value that equals its code stays a value. */
    private StatusSpec.BareCodes bareCodesOf(StatusSpec.Raised status) {
        boolean named = names.stream()
                .anyMatch(mention -> mention.parent() instanceof Index index
                        && index.isMember(NamedResult.GLOBAL, Bytes.of(status.label())));
        boolean spelled = returns.stream().map(ReturnSite::value).anyMatch(value -> {
            Double number = value.number();
            return number != null
                    ? status.codes().contains(number.longValue())
                    : status.codes().texts().stream().anyMatch(text -> text.equals(value.string()));
        });
        return named && !spelled ? StatusSpec.BareCodes.NONE : status.bare();
    }

    private Reply choose(Consumer<String> problems) {
        if (spec.kind() == ResultSpec.Kind.SCRIPT_RESULT || spec.statuses().isEmpty()) {
            return spec.kind() == ResultSpec.Kind.SCRIPT_RESULT ? Reply.TUPLE : Reply.BARE;
        }
        List<List<LuaNode>> arrays = returns.stream()
                .map(ReturnSite::items)
                .filter(items -> !items.isEmpty())
                .toList();
        boolean scalars = has(ReturnSite.Shape.SCALAR);
        if (spec.kind() == ResultSpec.Kind.STATUS_TYPE) {
            // A single form lets the checks find more faults, such as a count that is returned in place of a code.
            boolean computed = returns.stream()
                    .anyMatch(site -> site.shape() == ReturnSite.Shape.UNKNOWN
                            && !site.value().callsCommand());
            if (computed || !names.isEmpty() || arrays.isEmpty() != scalars) {
                return Reply.EITHER;
            }
            return scalars ? Reply.BARE : Reply.TUPLE;
        }
        long tuples = arrays.stream().filter(this::isTuple).count();
        boolean byName = !names.isEmpty();
        if (tuples < arrays.size()) {
            boolean explained =
                    byName || raisesItsStatuses() || returns.stream().anyMatch(site -> isCode(site.value(), false));
            if (explained && tuples == 0) {
                return Reply.BARE;
            }
            boolean someCoded =
                    arrays.stream().anyMatch(array -> array.get(0) instanceof Expression first && isCode(first, true));
            return ask(
                    problems,
                    " returns an array that may be a value or a tuple",
                    someCoded
                            ? " If an array that starts with no declared code is the value itself, write @Script(reply = Reply.BARE)."
                            : "");
        }
        if (byName) {
            return tuples > 0 || !takesArrays() ? Reply.EITHER : Reply.BARE;
        }
        if (tuples > 0) {
            return scalars
                    ? ask(
                            problems,
                            " returns both tables and scalars",
                            " For both, write @Script(reply = Reply.EITHER).")
                    : Reply.TUPLE;
        }
        return scalars || !has(ReturnSite.Shape.UNKNOWN) || has(ReturnSite.Shape.FIELDS) || raisesItsStatuses()
                ? Reply.BARE
                : ask(problems, " has no literal return", "");
    }

    private Reply ask(Consumer<String> problems, String reason, String hint) {
        problems.accept("The method has statuses, and " + script.name() + reason
                + ", so the form of its reply is unclear. Say it with @Script(reply = Reply.TUPLE), BARE or EITHER."
                + hint);
        return Reply.BARE;
    }

    /** Whether all statuses are texts, and the script returns an error reply, which can carry such a status. */
    private boolean raisesItsStatuses() {
        return spec.raisesOnlyByText()
                && (has(ReturnSite.Shape.ERROR)
                        || script.all(FunctionCall.class).stream().anyMatch(call -> call.callsRedis("error_reply")));
    }

    /**
     * Whether the array starts with a declared code, reads as <code>{0, value}</code>, or cannot be the method's value.
     */
    private boolean isTuple(List<LuaNode> array) {
        Object sample = sampleOf(array);
        boolean coded = array.get(0) instanceof Expression first
                && (isCode(first, true) || (Double.valueOf(0).equals(first.number()) && fits(sample, Reply.TUPLE)));
        return coded || !fits(sample, Reply.BARE);
    }

    private boolean isCode(Expression value, boolean inTuple) {
        Double number = value.origin().number();
        String text = value.origin().string();
        return number != null
                ? spec.statusOf(number.longValue(), inTuple) != null
                : text != null && spec.statusOf(text, inTuple) != null;
    }

    private boolean takesArrays() {
        return fits(Samples.array(List.of(Sample.ANY), 1, Sample.ANY, type), Reply.BARE);
    }

    private boolean fits(Object sample, Reply form) {
        return new ReplyDecoder(type.with(spec.withReply(form)), "").refusal(sample) == null;
    }

    /** Types are not known yet, so this method uses only the script's text. */
    private Object sampleOf(List<LuaNode> array) {
        List<Object> elements = new ArrayList<>();
        int least = 0;
        for (LuaNode item : array) {
            Object sample = Sample.ANY;
            if (item instanceof TableConstructor table
                    && !table.items().isEmpty()
                    && table.items().equals(table.elements())) {
                sample = sampleOf(table.items());
            } else if (item instanceof Expression element && (element.number() != null || element.string() != null)) {
                Double number = element.number();
                sample = number != null
                        ? (Object) number.longValue()
                        : String.valueOf(element.string()).getBytes(UTF_8);
            }
            least += least == elements.size() && (least == 0 || !Sample.ANY.equals(sample)) ? 1 : 0;
            elements.add(sample);
        }
        boolean open = array.get(array.size() - 1) instanceof Expression last
                && (last.calls("unpack") || last instanceof Vararg);
        return Samples.array(elements, least, open ? Sample.ANY : null, type);
    }

    private boolean has(ReturnSite.Shape shape) {
        return returns.stream().anyMatch(site -> site.shape() == shape);
    }
}
