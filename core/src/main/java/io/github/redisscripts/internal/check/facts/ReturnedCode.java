package io.github.redisscripts.internal.check.facts;

import io.github.redisscripts.Reply;
import io.github.redisscripts.internal.contract.ResultSpec;
import io.github.redisscripts.internal.contract.StatusSpec;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A constant that the script may return as its code, bare or at the head of a tuple.
 *
 * @param at the expression that gives the code
 * @param code a {@code Long} or a {@code String}
 * @param status what the method declares for it
 */
public record ReturnedCode(
        Returned returned,
        Expression at,
        Object code,
        Form form,
        @Nullable StatusSpec status) {

    public enum Form {
        BARE,
        TUPLE,
        ERROR
    }

    static List<ReturnedCode> in(ScriptFacts facts) {
        return facts.returns.stream()
                .flatMap(returned -> returned.type().values().stream().flatMap(value -> in(returned, value, facts)))
                .toList();
    }

    /** The codes in one alternative of a returned value. */
    private static Stream<ReturnedCode> in(Returned returned, Value value, ScriptFacts facts) {
        ResultSpec spec = facts.contract.result();
        Table table = value.table();
        if (table == null) {
            Value code = isChosen(value, returned.type()) ? value : Value.UNKNOWN;
            return of(returned, returned.node(), code, Form.BARE, spec);
        } else if (Samples.isError(value)) {
            return of(returned, returned.node(), errorText(table, facts), Form.ERROR, spec);
        } else if (table.field("ok").is(ValueKind.STRING) && !Samples.isResult(table)) {
            return of(returned, returned.node(), table.field("ok").certain(), Form.BARE, spec);
        }
        boolean leading = spec.leadingCodes()
                && codeOf(table.element(1).certain()) instanceof Long code
                && spec.statusOf(code, false) instanceof StatusSpec.Raised;
        boolean tuple = Samples.isResult(table) || ((spec.reply() != Reply.BARE || leading) && Samples.isPlain(table));
        Type head = tuple ? table.element(1) : Type.NEVER;
        Expression at = Samples.writtenElements(table).stream().findFirst().orElse(returned.node());
        return head.values().stream()
                .filter(code -> isChosen(code, head))
                .flatMap(code -> of(returned, at, code, Form.TUPLE, spec));
    }

    /**
     * Only the script's own literals count. The script may have ruled out some of the values of a reply or an argument.
     */
    private static boolean isChosen(Value value, Type among) {
        return value.isLiteral() && (!among.isMerged() || among.single() != null);
    }

    private static Value errorText(Table error, ScriptFacts facts) {
        return error.site() instanceof Call call
                        && call.callsRedis("error_reply")
                        && call.arguments().size() == 1
                ? facts.typeOf(call.arguments().get(0)).certain()
                : error.field("err").certain();
    }

    private static Stream<ReturnedCode> of(Returned returned, Expression at, Value value, Form form, ResultSpec spec) {
        Object code = codeOf(value);
        if (code == null || (form == Form.BARE && spec.reply() == Reply.TUPLE)) {
            return Stream.empty();
        }
        StatusSpec status = code instanceof Long number
                ? spec.statusOf(number, form == Form.TUPLE)
                : spec.statusOf((String) code, form != Form.BARE);
        return Stream.of(new ReturnedCode(returned, at, code, form, status));
    }

    /** The {@code Long} or {@code String} that a constant is as a code, or null. */
    public static @Nullable Object codeOf(Value value) {
        Double number = value.number();
        if (number != null) {
            return number % 1 == 0 ? (Object) number.longValue() : null;
        }
        return value.is(ValueKind.TRUE) ? (Object) 1L : value.string();
    }

    public boolean isCertain(ScriptFacts facts) {
        return returned.isCertain()
                && returned.reachesWithEach(returned.node(), facts)
                && returned.reachesWithEach(at, facts);
    }

    /** Such as {@code 200} or {@code 'FULL'}. */
    public String text() {
        return code instanceof String ? "'" + code + "'" : code.toString();
    }
}
