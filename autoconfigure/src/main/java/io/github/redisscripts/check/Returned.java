package io.github.redisscripts.check;

import io.github.redisscripts.Reply;
import io.github.redisscripts.contract.ResultSpec;
import io.github.redisscripts.contract.StatusSpec;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.LuaScript;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Result;
import io.github.redisscripts.lua.Result.Shape;
import io.github.redisscripts.lua.Uses;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value that the script spells out and returns, as the method would read it.
 *
 * @param elements those of an array, else none
 * @param tuple whether the method takes it for a tuple
 * @param code the constant {@code Long} or {@code String} that is, or starts, the reply
 * @param status what the method declares for that code
 */
record Returned(
        Result result,
        Shape shape,
        List<Node> elements,
        boolean tuple,
        @Nullable Object code,
        @Nullable StatusSpec status) {

    static List<Returned> in(LuaScript script, ResultSpec spec) {
        List<Returned> all = new ArrayList<>();
        for (Result result : spec.reply() == Reply.AUTO ? List.<Result>of() : script.results()) {
            Shape shape = result.shape();
            if (shape == Shape.UNKNOWN) {
                continue;
            }
            List<Node> elements = shape == Shape.ARRAY ? elementsOf(result.value()) : List.of();
            boolean tuple = spec.reply() == Reply.TUPLE || (spec.reply() == Reply.EITHER && shape == Shape.ARRAY);
            Object code = null;
            if (shape == Shape.SCALAR || shape == Shape.ERROR) {
                code = result.text() != null ? result.text() : constant(result.value());
            } else if (tuple && !elements.isEmpty()) {
                code = constant(elements.get(0));
            }
            StatusSpec status = null;
            if (code instanceof Long number) {
                status = spec.statusOf(number, tuple);
            } else if (code instanceof String text) {
                status = spec.statusOf(text, tuple || shape == Shape.ERROR);
            }
            all.add(new Returned(result, shape, elements, tuple, code, status));
        }
        return all;
    }

    static List<Node> elementsOf(Node table) {
        List<Node> elements = new ArrayList<>();
        for (Node item : table.children()) {
            if (!item.is(Kind.FIELD)) {
                elements.add(item);
            }
        }
        return elements;
    }

    /** The {@code Long} or {@code String} that Redis makes of an expression, if it is a constant. */
    static @Nullable Object constant(Node expression) {
        Double number = expression.number();
        if (number != null) {
            return number.longValue();
        }
        return expression.origin().is(Kind.TRUE) ? (Object) 1L : expression.string();
    }

    Node node() {
        return result.written();
    }

    Node codeNode() {
        return elements.isEmpty() ? node() : elements.get(0);
    }

    /** Such as {@code 200} or {@code 'FULL'}. */
    String codeText() {
        return code instanceof String ? "'" + code + "'" : String.valueOf(code);
    }

    /** False in a function that branches on a parameter: this script may never pass what leads here. */
    boolean isCertain() {
        Node around = node();
        while (around.isInFunction()) {
            around = around.parent();
            if (around.is(Kind.FUNCTION)) {
                return !Uses.anyIsTested(Uses.ofParameters(around));
            }
        }
        return true;
    }
}
