package io.github.redisscripts.lua;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/**
 * An expression whose value the script may return.
 *
 * @param written the expression as it stands in a {@code return}
 * @param value where its value comes from
 * @param exit the script's own {@code return}, which differs from that of {@code written} when a function is called
 * @param onlyIfTrue whether an {@code or} replaces it when it is nil or false
 */
public record Result(Node written, Node value, Node exit, boolean onlyIfTrue) {

    /** What Redis makes of the value, as far as the source shows. */
    public enum Shape {
        /** A number, a string, {@code true} or a status. */
        SCALAR,
        ARRAY,
        /** {@code nil} or {@code false}. */
        NOTHING,
        ERROR,
        /** A table with named fields and no elements. */
        FIELDS,
        UNKNOWN
    }

    public Shape shape() {
        if (value.is(Kind.TABLE)) {
            return tableShape();
        }
        if (value.is(Kind.NIL) || value.is(Kind.FALSE)) {
            return Shape.NOTHING;
        }
        if (value.is(Kind.STRING)
                || value.is(Kind.TRUE)
                || value.number() != null
                || value.callsRedis("status_reply")) {
            return Shape.SCALAR;
        }
        return value.callsRedis("error_reply") ? Shape.ERROR : Shape.UNKNOWN;
    }

    private Shape tableShape() {
        if (!isUntouched()) {
            return Shape.UNKNOWN;
        }
        // Redis heeds these two fields only when they hold strings.
        if (mayBeString(value.field("err"))) {
            return Shape.ERROR;
        }
        if (mayBeString(value.field("ok"))) {
            return Shape.SCALAR;
        }
        boolean elements = value.size() == 0;
        for (Node item : value.children()) {
            if (item.is(Kind.FIELD) && !item.child(0).is(Kind.STRING)) {
                return Shape.UNKNOWN;
            }
            elements |= !item.is(Kind.FIELD);
        }
        return elements ? Shape.ARRAY : Shape.FIELDS;
    }

    private static boolean mayBeString(@Nullable Node field) {
        if (field == null) {
            return false;
        }
        Node origin = field.origin();
        return !origin.is(Kind.TRUE) && !origin.is(Kind.FALSE) && !origin.is(Kind.NIL) && origin.number() == null;
    }

    // A table in a variable is still what its constructor says only if nothing is done with it but returning it.
    private boolean isUntouched() {
        Variable variable = written.variable();
        if (variable == null) {
            return true;
        }
        if (variable.initializer != value) {
            return false;
        }
        for (Node use : variable.uses) {
            if (!use.parent().is(Kind.RETURN) || use.isInFunction()) {
                return false;
            }
        }
        return true;
    }

    /** Looks into both sides of {@code x and a or b}, and into a local function whose result is returned. */
    static List<Result> of(Tree tree) {
        MultiValueMap<Body, Node> returns = new LinkedMultiValueMap<>();
        for (Node statement : tree.all(Kind.RETURN)) {
            if (statement.size() > 0) {
                returns.add(statement.body, statement);
            }
        }
        List<Result> results = new ArrayList<>();
        Set<Node> followed = new HashSet<>();
        Deque<Candidate> pending = new ArrayDeque<>();
        for (Node exit : returns.getOrDefault(tree.root().body, List.of())) {
            pending.add(new Candidate(exit.child(0), false));
            while (!pending.isEmpty()) {
                Candidate next = pending.remove();
                Node written = next.expression();
                if (written.is(Kind.PARENTHESES) || written.is(Kind.BINARY, "and")) {
                    pending.add(new Candidate(written.child(written.size() - 1), next.onlyIfTrue()));
                } else if (written.is(Kind.BINARY, "or")) {
                    pending.add(new Candidate(written.child(0), true));
                    pending.add(new Candidate(written.child(1), next.onlyIfTrue()));
                } else if (written.is(Kind.CALL) && written.child(0).origin().is(Kind.FUNCTION)) {
                    Node function = written.child(0).origin();
                    if (followed.add(function)) {
                        for (Node statement : returns.getOrDefault(Body.of(function), List.of())) {
                            pending.add(new Candidate(statement.child(0), next.onlyIfTrue()));
                        }
                    }
                } else {
                    results.add(new Result(written, written.origin(), exit, next.onlyIfTrue()));
                }
            }
        }
        return List.copyOf(results);
    }

    private record Candidate(Node expression, boolean onlyIfTrue) {}
}
