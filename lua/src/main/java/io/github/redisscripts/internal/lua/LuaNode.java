package io.github.redisscripts.internal.lua;

import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.FunctionLiteral;
import io.github.redisscripts.internal.lua.Expression.Operation;
import io.github.redisscripts.internal.lua.Statement.Block;
import io.github.redisscripts.internal.lua.Statement.Loop;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A part of a script's syntax tree, unchanging once the script is parsed.
 *
 * <p>A chain such as {@code a + b + c + ...} is as deep as it is long, and Lua does not limit its length. So walk
 * expressions with a loop, or find them by {@link LuaScript#all}.
 */
@SuppressWarnings("NullAway.Init") // The parser calls place() right after the constructor.
public abstract sealed class LuaNode permits Expression, Statement, Field {
    private static final Set<Operator> ARITHMETIC = EnumSet.range(Operator.PLUS, Operator.NEGATE);

    private final List<? extends LuaNode> children;
    private int id;
    private int start;
    private int end;
    private LuaNode parent = this;
    /** Its position among its parent's children. */
    int position;

    /** The function that this node stands in. */
    Body owner;

    LuaNode(List<? extends LuaNode> children) {
        this.children = children;
    }

    void place(int id, int start, int end, Body owner) {
        this.id = id;
        this.start = start;
        this.end = end;
        this.owner = owner;
        for (int i = 0; i < children.size(); i++) {
            LuaNode child = children.get(i);
            child.parent = this;
            child.position = i;
        }
    }

    /** Its number among the nodes of its script, from 0. */
    public int id() {
        return id;
    }

    /** The offset of its first byte, with includes inserted. */
    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    /** Its direct children, for code that treats all kinds of node alike. */
    public List<? extends LuaNode> children() {
        return children;
    }

    /** The script's outermost block is its own parent. */
    public LuaNode parent() {
        return parent;
    }

    /** A child that is known to be an expression. */
    Expression child(int index) {
        return (Expression) children.get(index);
    }

    public boolean isRoot() {
        return parent == this;
    }

    public boolean contains(LuaNode other) {
        return start <= other.start && other.end <= end;
    }

    /** The innermost statement that contains this node, which may be the node itself. */
    public Statement statement() {
        LuaNode node = this;
        while (!(node.parent instanceof Block)) {
            node = node.parent;
        }
        return (Statement) node;
    }

    /** The block that contains its statement. */
    public Block block() {
        return (Block) statement().parent();
    }

    /** The innermost loop around this node in its own function, or null. */
    public @Nullable Loop loop() {
        for (LuaNode around = parent;
                !(around instanceof FunctionLiteral) && !around.isRoot();
                around = around.parent) {
            if (around instanceof Loop loop) {
                return loop;
            }
        }
        return null;
    }

    /** The innermost function around this node, or null. */
    public @Nullable FunctionLiteral enclosingFunction() {
        return owner.function;
    }

    /** Whether this node stands in a function, and not in the script itself. */
    public boolean isInFunction() {
        return owner.function != null;
    }

    /** False in a function that the script never mentions. */
    public boolean isReachable() {
        return owner.reachable;
    }

    public boolean is(Operator operator) {
        return this instanceof Operation operation && operation.operator() == operator;
    }

    /** Whether this node is an {@code and} or an {@code or}. */
    public boolean isLogical() {
        return is(Operator.AND) || is(Operator.OR);
    }

    /** Whether this node is an {@code ==} or a {@code ~=}. */
    public boolean isEquality() {
        return is(Operator.EQUAL) || is(Operator.UNEQUAL);
    }

    /** Whether this node is one of {@code < <= > >=}. */
    public boolean isOrdering() {
        return is(Operator.LESS) || is(Operator.AT_MOST) || is(Operator.GREATER) || is(Operator.AT_LEAST);
    }

    /** Whether this node is one of {@code + - * / % ^}, or a negation. */
    public boolean isArithmetic() {
        return this instanceof Operation operation && ARITHMETIC.contains(operation.operator());
    }

    /** Whether this node calls the global function of this name. */
    public boolean calls(String function) {
        return this instanceof FunctionCall call && call.function().origin().isGlobal(function);
    }

    /** Whether this node calls {@code library.member}, such as {@code math.floor}. */
    public boolean calls(String library, String member) {
        return this instanceof FunctionCall call && call.function().isMember(library, member);
    }

    /** Whether this node calls {@code redis.function}, or {@code server.function} as Valkey also spells it. */
    public boolean callsRedis(String function) {
        return calls("redis", function) || calls("server", function);
    }

    /** Whether this node is a {@code redis.call} or a {@code redis.pcall}. */
    public boolean callsCommand() {
        return callsRedis("call") || callsRedis("pcall");
    }

    static <T extends LuaNode> List<T> concat(List<? extends T> first, List<? extends T> second) {
        List<T> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }
}
