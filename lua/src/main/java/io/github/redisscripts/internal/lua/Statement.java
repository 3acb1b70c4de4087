package io.github.redisscripts.internal.lua;

import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.Name;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node that is run for its effect. */
public abstract sealed class Statement extends LuaNode {
    Statement(List<? extends LuaNode> children) {
        super(children);
    }

    /** The statements of its block that come before it. */
    public List<Statement> preceding() {
        return block().statements.subList(0, statement().position);
    }

    /** The statements of its block that come after it. */
    public List<Statement> following() {
        List<Statement> all = block().statements;
        return all.subList(statement().position + 1, all.size());
    }

    /** A list of statements. As a statement itself, it is {@code do ... end}. */
    public static final class Block extends Statement {
        private final List<Statement> statements;

        Block(List<Statement> statements) {
            super(statements);
            this.statements = statements;
        }

        public List<Statement> statements() {
            return statements;
        }

        /** Whether its last statement is a {@code return} or a {@code break}. */
        public boolean endsByLeaving() {
            Statement last = statements.isEmpty() ? null : statements.get(statements.size() - 1);
            return last instanceof Return || last instanceof Break;
        }
    }

    /** A call whose results are dropped. */
    public static final class CallStatement extends Statement {

        CallStatement(Call call) {
            super(List.of(call));
        }

        public Call call() {
            return (Call) child(0);
        }
    }

    /** A statement that gives values to targets. */
    public abstract static sealed class Binding extends Statement {
        private final List<? extends Expression> targets;
        private final List<Expression> values;

        Binding(List<? extends Expression> targets, List<Expression> values) {
            super(concat(targets, values));
            this.targets = targets;
            this.values = values;
        }

        public List<? extends Expression> targets() {
            return targets;
        }

        public List<Expression> values() {
            return values;
        }
    }

    /** {@code local targets = values}, or {@code local function}. */
    public static final class Local extends Binding {

        Local(List<Name> targets, List<Expression> values) {
            super(targets, values);
        }
    }

    /** {@code targets = values}, or {@code function target()}. */
    public static final class Assignment extends Binding {

        Assignment(List<Expression> targets, List<Expression> values) {
            super(targets, values);
        }

        public boolean isFunctionStatement() {
            // Only in that form do the function and the statement start at the same offset.
            return values().get(0).start() == start();
        }
    }

    /** The {@code if} or an {@code elseif} of an {@link If}. */
    public record Branch(Expression condition, Block body) {}

    /** {@code if ... elseif ... else ... end}. */
    public static final class If extends Statement {
        private final List<Branch> branches;
        private final @Nullable Block otherwise;

        If(List<Branch> branches, @Nullable Block otherwise) {
            super(Stream.concat(
                            branches.stream().<LuaNode>flatMap(branch -> Stream.of(branch.condition(), branch.body())),
                            Stream.ofNullable(otherwise))
                    .toList());
            this.branches = branches;
            this.otherwise = otherwise;
        }

        public List<Branch> branches() {
            return branches;
        }

        /** The block of {@code else}. */
        public @Nullable Block otherwise() {
            return otherwise;
        }

        /** The block of the first branch. */
        public Block then() {
            return branches.get(0).body();
        }
    }

    /** A statement that repeats its body. */
    public abstract static sealed class Loop extends Statement {

        Loop(List<? extends LuaNode> header, Block body) {
            super(concat(header, List.of(body)));
        }

        public Block body() {
            return (Block) children().get(children().size() - 1);
        }
    }

    /** A loop that a condition ends. */
    public abstract static sealed class ConditionalLoop extends Loop {

        ConditionalLoop(Expression condition, Block body) {
            super(List.of(condition), body);
        }

        public Expression condition() {
            return child(0);
        }
    }

    /** {@code while condition do body end}. */
    public static final class While extends ConditionalLoop {

        While(Expression condition, Block body) {
            super(condition, body);
        }
    }

    /** {@code repeat body until condition}. */
    public static final class Repeat extends ConditionalLoop {

        Repeat(Expression condition, Block body) {
            super(condition, body);
        }
    }

    /** {@code for variables in iterator do body end}, or else a {@link NumericFor}. */
    public static sealed class For extends Loop {
        private final List<Name> variables;
        private final List<Expression> header;

        For(List<Name> variables, List<Expression> header, Block body) {
            super(concat(variables, header), body);
            this.variables = variables;
            this.header = header;
        }

        public List<Name> variables() {
            return variables;
        }

        /** The expressions before {@code do}. */
        public List<Expression> header() {
            return header;
        }
    }

    /** {@code for i = first, limit, step do body end}. */
    public static final class NumericFor extends For {

        NumericFor(List<Name> variables, List<Expression> header, Block body) {
            super(variables, header, body);
        }

        public Expression first() {
            return header().get(0);
        }

        /** Null unless it is certainly one number. */
        public @Nullable Double step() {
            return header().size() > 2 ? header().get(2).number() : Double.valueOf(1);
        }
    }

    /** {@code return values}. */
    public static final class Return extends Statement {
        private final List<Expression> values;

        Return(List<Expression> values) {
            super(values);
            this.values = values;
        }

        public List<Expression> values() {
            return values;
        }

        /** The first value, or null. */
        public @Nullable Expression value() {
            return values.isEmpty() ? null : values.get(0);
        }
    }

    /** {@code break}. */
    public static final class Break extends Statement {

        Break() {
            super(List.of());
        }
    }
}
