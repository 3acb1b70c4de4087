package io.github.redisscripts.internal.lua.values;

import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.commands.CommandSpec;
import io.github.redisscripts.internal.lua.commands.Commands;
import io.github.redisscripts.internal.lua.commands.Invocation;
import io.github.redisscripts.internal.lua.commands.ReplyType;
import io.github.redisscripts.internal.lua.commands.Word;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The types that {@code redis.call} and {@code redis.pcall} give, from the command table. */
final class Replies {

    private static final Measure TIME_SECONDS = new Measure(ChronoUnit.SECONDS, Measure.Role.INSTANT);
    private static final Measure TIME_MICROS = new Measure(ChronoUnit.MICROS, Measure.Role.DURATION);

    private final Heap heap;
    private boolean resp3;

    Replies(Heap heap) {
        this.heap = heap;
    }

    /** Once a script may switch to RESP3, any of its replies may have either form. */
    Values setProtocol(Type version) {
        if (!resp3 && !version.all(Value.number(2)::mustEqual)) {
            resp3 = true;
            heap.stale = true;
        }
        return Values.NONE;
    }

    Type of(LuaNode call, Values passed, boolean mayFail) {
        List<Word> words = new ArrayList<>();
        for (Type argument : passed.first()) {
            words.add(argument.word());
        }
        Type reply = words.isEmpty()
                ? of(call, null)
                : passed.get(0).map(name -> {
                    words.set(0, Type.of(name).word());
                    return of(call, Commands.read(words, passed.isOpen()));
                });
        return mayFail ? reply.or(failure(call)) : reply;
    }

    private Value failure(LuaNode call) {
        Table error = heap.returnedBy(call, "err");
        error.startWith("err", Type.STRING);
        // Redis 7 adds this field for its own use.
        error.startWith("ignore_error_stats_update", Type.UNKNOWN);
        return Value.of(ValueKind.TABLE, error).from(new Origin.Failed(call));
    }

    private Type of(LuaNode call, @Nullable Invocation invocation) {
        if (invocation == null) {
            heap.mayWrite = true;
            return Type.UNKNOWN;
        }
        CommandSpec command = invocation.command();
        heap.mayWrite |= !command.onlyReads();
        Origin.Replied origin = new Origin.Replied(call, command.name(), 0);
        Type reply = typeOf(invocation.reply(), origin, Value.FALSE);
        return resp3 ? reply.or(typeOf(invocation.replyInResp3(), origin, Value.NIL)) : reply;
    }

    private Type typeOf(ReplyType reply, Origin.Replied origin, Value missing) {
        if (reply instanceof ReplyType.OneOf several) {
            return several.choices().stream()
                    .map(choice -> typeOf(choice, origin, missing))
                    .reduce(Type.NEVER, Type::or);
        }
        if (reply instanceof ReplyType.Int number && number.min() == 0 && number.max() == 1) {
            return Type.of(Value.number(0).from(origin)).or(Value.number(1).from(origin));
        }
        return Type.of(valueOf(reply, origin, missing).from(origin));
    }

    private Value valueOf(ReplyType reply, Origin.Replied origin, Value missing) {
        if (reply instanceof ReplyType.Int number) {
            return Value.number(Digits.WHOLE).in(Measure.of(number.unit()));
        }
        if (reply instanceof ReplyType.Text text) {
            Digits digits = origin.command().endsWith("BYFLOAT") ? Digits.FRACTION : Digits.NUMBER;
            if (origin.command().equals("TIME")) {
                return Value.string(Digits.WHOLE).in(origin.element() == 1 ? TIME_SECONDS : TIME_MICROS);
            }
            return Value.string(text.numeric() ? digits : Digits.UNKNOWN);
        }
        if (reply instanceof ReplyType.Missing) {
            return missing;
        }
        return reply instanceof ReplyType.Any ? Value.UNKNOWN : tableOf(reply, origin, missing);
    }

    private Value tableOf(ReplyType reply, Origin.Replied origin, Value missing) {
        Table table = heap.returnedBy(origin.call(), reply);
        table.reply = reply;
        Origin.Replied inner = new Origin.Replied(origin.call(), origin.command(), -1);
        if (reply instanceof ReplyType.Status status) {
            Type text = status.values().isEmpty()
                    ? Type.of(Value.string(Digits.UNKNOWN).from(inner))
                    : Type.NEVER;
            for (String value : status.values()) {
                text = text.or(Value.string(value).from(inner));
            }
            table.startWith("ok", text);
        } else if (reply instanceof ReplyType.Wrapped wrapped) {
            table.startWith(wrapped.field(), Type.UNKNOWN);
        } else if (reply instanceof ReplyType.Array array) {
            table.startWithRest(typeOf(array.element(), inner, missing));
        } else if (reply instanceof ReplyType.Pairs pairs) {
            table.startWithRest(typeOf(pairs.name(), inner, missing).or(typeOf(pairs.value(), inner, missing)));
        } else if (reply instanceof ReplyType.Tuple tuple) {
            for (int i = 0; i < tuple.elements().size(); i++) {
                Origin.Replied element = new Origin.Replied(origin.call(), origin.command(), i + 1);
                table.startWith(i, typeOf(tuple.elements().get(i), element, missing));
            }
        }
        return Value.of(ValueKind.TABLE, table);
    }
}
