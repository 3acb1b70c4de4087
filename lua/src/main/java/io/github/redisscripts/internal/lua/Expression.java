package io.github.redisscripts.internal.lua;

import io.github.redisscripts.internal.lua.Statement.Assignment;
import io.github.redisscripts.internal.lua.Statement.Binding;
import io.github.redisscripts.internal.lua.Statement.Block;
import io.github.redisscripts.internal.lua.Statement.ConditionalLoop;
import io.github.redisscripts.internal.lua.Statement.If;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node that has a value. Its methods use only the syntax, and no inferred types. */
public abstract sealed class Expression extends LuaNode {
    Expression(LuaNode... children) {
        super(List.of(children));
    }

    Expression(List<? extends LuaNode> children) {
        super(children);
    }

    /** The local that this expression names; null for a global, and for any other expression. */
    public @Nullable Variable variable() {
        return this instanceof Name name ? name.local : null;
    }

    /** Whether this expression names a function's parameter. */
    public boolean isParameter() {
        Variable variable = variable();
        return variable != null && variable.declaredBy() instanceof FunctionLiteral;
    }

    public boolean isGlobal(String global) {
        return this instanceof Name name && name.local == null && name.text.equals(global);
    }

    /**
     * The expression that gave this expression its value, looking through parentheses and locals that are never
     * reassigned.
     */
    public Expression origin() {
        Expression node = this;
        while (node instanceof Parentheses parentheses) {
            node = parentheses.inner();
        }
        Variable variable = node.variable();
        Expression origin = variable == null ? null : variable.origin;
        return origin == null ? node : origin;
    }

    /** Its value if that is certainly one number, else null. */
    public @Nullable Double number() {
        Expression origin = origin();
        if (origin instanceof Unary unary && unary.is(Operator.NEGATE)) {
            return unary.operand().origin() instanceof NumberLiteral numeral ? 0 - numeral.value : null;
        }
        return origin instanceof NumberLiteral numeral ? numeral.value : null;
    }

    /** Its value, read as UTF-8, if that is certainly one string, else null. */
    public @Nullable String string() {
        return origin() instanceof StringLiteral literal ? literal.text : null;
    }

    /** Whether this expression is certainly one number, string, boolean or nil. */
    public boolean isConstant() {
        Expression origin = origin();
        return origin instanceof StringLiteral
                || origin instanceof NilLiteral
                || origin instanceof BooleanLiteral
                || number() != null;
    }

    /** Whether this expression is certainly nil or false. */
    public boolean isFalsy() {
        return origin() instanceof NilLiteral || (origin() instanceof BooleanLiteral literal && !literal.value);
    }

    /** Whether this expression is certainly {@code library.member}, such as {@code math.floor}. */
    public boolean isMember(String library, String member) {
        return origin() instanceof Index index
                && index.key().origin() instanceof StringLiteral name
                && name.bytes.equals(member)
                && index.table().origin().isGlobal(library);
    }

    /** Whether, at the end of a list, this expression may stand for any number of values. */
    public boolean mayExpand() {
        return this instanceof Vararg
                || (this instanceof Call && !calls("tonumber") && !calls("tostring") && !callsCommand());
    }

    /** Whether this expression stands to the left of {@code =}, other than in a declaration. */
    public boolean isAssignedTo() {
        return parent() instanceof Assignment assignment
                && position < assignment.targets().size();
    }

    /** The name or field that this expression is assigned to, or null. */
    public @Nullable Expression target() {
        if (!(parent() instanceof Binding binding)) {
            return null;
        }
        int index = position - binding.targets().size();
        return index >= 0 && index < binding.targets().size()
                ? binding.targets().get(index)
                : null;
    }

    /** The expression that is written for this target; null if there is none, as for b in {@code a, b = f()}. */
    public @Nullable Expression assignedValue() {
        return parent() instanceof Binding binding
                        && position < binding.values().size()
                ? binding.values().get(position)
                : null;
    }

    /** The {@code t[k]} of which this expression is the {@code t}, or null. */
    public @Nullable Index indexedBy() {
        return parent() instanceof Index index && index.table() == this ? index : null;
    }

    /** The {@code f(x)} of which this expression is the {@code f}, or null. */
    public @Nullable FunctionCall calledBy() {
        return parent() instanceof FunctionCall call && call.function() == this ? call : null;
    }

    /** Its position among the arguments of a call, from 0; or -1 if the expression is not an argument. */
    public int argumentIndex() {
        return parent() instanceof Call ? position - 1 : -1;
    }

    public boolean isFirstArgumentOf(String function) {
        return argumentIndex() == 0 && parent().calls(function);
    }

    /**
     * Whether Lua tests its truth: in an {@code if} or a loop, after {@code not}, or before {@code and} or {@code or}.
     */
    public boolean isCondition() {
        return parent() instanceof If
                || parent() instanceof ConditionalLoop
                || parent().is(Operator.NOT)
                || (parent().isLogical() && position == 0);
    }

    /** The origin of what this expression is compared with by {@code ==} or {@code ~=}, or null. */
    public @Nullable Expression comparedWith() {
        return parent() instanceof Binary binary && binary.isEquality()
                ? binary.other(this).origin()
                : null;
    }

    /** {@code nil}. */
    public static final class NilLiteral extends Expression {}

    /** {@code true} or {@code false}. */
    public static final class BooleanLiteral extends Expression {
        private final boolean value;

        BooleanLiteral(boolean value) {
            this.value = value;
        }

        public boolean value() {
            return value;
        }
    }

    /** A numeral, which has no sign. */
    public static final class NumberLiteral extends Expression {
        private final double value;

        NumberLiteral(double value) {
            this.value = value;
        }
    }

    /** A string, or the name in {@code t.name}. */
    public static final class StringLiteral extends Expression {
        private final String bytes;
        private final String text;

        StringLiteral(String bytes) {
            this.bytes = bytes;
            this.text = Bytes.toText(bytes);
        }

        /** Its value, one char for each byte. */
        public String bytes() {
            return bytes;
        }
    }

    /** {@code ...}. */
    public static final class Vararg extends Expression {}

    /** A variable that is declared, read or assigned to. */
    public static final class Name extends Expression {
        private final String text;

        @Nullable Variable local;

        Name(String text) {
            this.text = text;
        }

        public String text() {
            return text;
        }

        public boolean isDeclaration() {
            return local != null && local.declaration() == this;
        }
    }

    /** {@code table[key]}, or {@code table.key}. */
    public static final class Index extends Expression {

        Index(Expression table, Expression key) {
            super(table, key);
        }

        public Expression table() {
            return child(0);
        }

        public Expression key() {
            return child(1);
        }

        /** The key if this expression is a string that is spelled out right here, else null. */
        public @Nullable String spelledKey() {
            return key() instanceof StringLiteral name ? name.text : null;
        }
    }

    /** A call of a function or of a method. */
    public abstract static sealed class Call extends Expression {
        private final List<Expression> arguments;

        Call(Expression callee, List<Expression> arguments) {
            super(concat(List.of(callee), arguments));
            this.arguments = arguments;
        }

        public List<Expression> arguments() {
            return arguments;
        }

        /** Null if the call has fewer arguments. */
        public @Nullable Expression argument(int index) {
            return index < arguments.size() ? arguments.get(index) : null;
        }
    }

    /** {@code function(arguments)}. */
    public static final class FunctionCall extends Call {

        FunctionCall(Expression function, List<Expression> arguments) {
            super(function, arguments);
        }

        public Expression function() {
            return child(0);
        }
    }

    /** {@code receiver:method(arguments)}. */
    public static final class MethodCall extends Call {
        private final String method;

        MethodCall(Expression receiver, String method, List<Expression> arguments) {
            super(receiver, arguments);
            this.method = method;
        }

        public Expression receiver() {
            return child(0);
        }

        public String method() {
            return method;
        }

        /** The arguments that the method gets, of which the receiver is the first. */
        public List<Expression> receiverAndArguments() {
            return concat(List.of(receiver()), arguments());
        }
    }

    /** {@code function(parameters) body end}, with or without a name before it. */
    public static final class FunctionLiteral extends Expression {
        private final boolean takesSelf;
        private final List<Name> parameters;
        private final Block body;

        FunctionLiteral(boolean takesSelf, List<Name> parameters, Block body) {
            super(concat(parameters, List.of(body)));
            this.takesSelf = takesSelf;
            this.parameters = parameters;
            this.body = body;
        }

        /** Whether {@code self} is a hidden first parameter. */
        public boolean takesSelf() {
            return takesSelf;
        }

        public List<Name> parameters() {
            return parameters;
        }

        public Block body() {
            return body;
        }
    }

    /** <code>{items}</code>. */
    public static final class TableConstructor extends Expression {

        TableConstructor(List<LuaNode> items) {
            super(items);
        }

        /** Each item is an expression or a {@link Field}. */
        public List<LuaNode> items() {
            return Collections.unmodifiableList(children());
        }

        /** The items that have no key. */
        public List<Expression> elements() {
            return children().stream()
                    .filter(Expression.class::isInstance)
                    .map(Expression.class::cast)
                    .toList();
        }

        /** The field whose key is certainly this string of bytes, or null. */
        public @Nullable Field field(String name) {
            for (LuaNode item : children()) {
                if (item instanceof Field field
                        && field.key().origin() instanceof StringLiteral key
                        && key.bytes.equals(name)) {
                    return field;
                }
            }
            return null;
        }
    }

    /** An operator with its operands. */
    public abstract static sealed class Operation extends Expression {
        private final Operator operator;
        private final List<Expression> operands;

        Operation(Operator operator, Expression... operands) {
            super(operands);
            this.operands = List.of(operands);
            this.operator = operator;
        }

        public Operator operator() {
            return operator;
        }

        public List<Expression> operands() {
            return operands;
        }
    }

    /** {@code left operator right}. */
    public static final class Binary extends Operation {

        Binary(Operator operator, Expression left, Expression right) {
            super(operator, left, right);
        }

        public Expression left() {
            return operands().get(0);
        }

        public Expression right() {
            return operands().get(1);
        }

        public Expression other(Expression side) {
            return side == left() ? right() : left();
        }
    }

    /** {@code -operand}, {@code not operand} or {@code #operand}. */
    public static final class Unary extends Operation {

        Unary(Operator operator, Expression operand) {
            super(operator, operand);
        }

        public Expression operand() {
            return operands().get(0);
        }
    }

    /** {@code (inner)}. */
    public static final class Parentheses extends Expression {

        Parentheses(Expression inner) {
            super(inner);
        }

        public Expression inner() {
            return child(0);
        }
    }
}
