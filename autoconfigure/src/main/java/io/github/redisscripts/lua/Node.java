package io.github.redisscripts.lua;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a script's syntax tree, unchanging once the script is parsed.
 *
 * <p>A chain such as {@code a + b + c + ...} is as deep as it is long, and Lua sets it no limit. So walk expressions
 * with a loop, or find them by {@link LuaScript#all}.
 */
public final class Node {

    private final Kind kind;
    private final int start;
    private final int end;
    private final String text;
    private final Node[] children;
    private Node parent = this;
    private int index;
    private @Nullable String string;

    final Body body;
    int id;
    double number;

    @Nullable Variable variable;

    @Nullable Node previousOfKind;

    Node(Kind kind, int start, int end, String text, Node[] children, Body body) {
        this.body = body;
        this.kind = kind;
        this.start = start;
        this.end = end;
        this.text = text;
        this.children = children;
        for (int i = 0; i < children.length; i++) {
            children[i].parent = this;
            children[i].index = i;
        }
    }

    /** Its number among the nodes of its script, from 0. */
    public int id() {
        return id;
    }

    public Kind kind() {
        return kind;
    }

    public boolean is(Kind other) {
        return kind == other;
    }

    public boolean is(Kind other, String otherText) {
        return kind == other && text.equals(otherText);
    }

    /** The offset of its first byte, with includes inserted. */
    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    /** A name, an operator or a string's value, as {@link Kind} says; else empty. */
    public String text() {
        return text;
    }

    public List<Node> children() {
        return List.of(children);
    }

    public int size() {
        return children.length;
    }

    public Node child(int position) {
        return children[position];
    }

    /** The script's outermost block is its own parent. */
    public Node parent() {
        return parent;
    }

    /** The statement that it is, or is part of. */
    public Node statement() {
        Node node = this;
        while (node.parent.kind != Kind.BLOCK) {
            node = node.parent;
        }
        return node;
    }

    /** Whether it is a block whose last statement is a {@code return} or a {@code break}. */
    public boolean endsByLeaving() {
        Node last = kind == Kind.BLOCK && children.length > 0 ? children[children.length - 1] : null;
        return last != null && (last.kind == Kind.RETURN || last.kind == Kind.BREAK);
    }

    /** Whether it is an {@code and} or an {@code or}. */
    public boolean isLogical() {
        return is(Kind.BINARY, "and") || is(Kind.BINARY, "or");
    }

    /** Whether it is an {@code ==} or a {@code ~=}. */
    public boolean isEquality() {
        return is(Kind.BINARY, "==") || is(Kind.BINARY, "~=");
    }

    /** Whether it is one of {@code < <= > >=}. */
    public boolean isOrdering() {
        return kind == Kind.BINARY && (text.charAt(0) == '<' || text.charAt(0) == '>');
    }

    /** Whether it is one of {@code + - * / % ^}, or a negation. */
    public boolean isArithmetic() {
        return (kind == Kind.BINARY || kind == Kind.UNARY) && "+-*/%^".indexOf(text.charAt(0)) >= 0;
    }

    public boolean isRoot() {
        return parent == this;
    }

    /** Whether it stands in a function, and not in the script itself. */
    public boolean isInFunction() {
        return !body.outermost;
    }

    /** False in a function that the script never mentions. */
    public boolean isReachable() {
        return body.reachable;
    }

    /** The innermost loop around it in its own function, or null. */
    public @Nullable Node loop() {
        for (Node around = parent; around.kind != Kind.FUNCTION && !around.isRoot(); around = around.parent) {
            if (around.kind == Kind.FOR || around.kind == Kind.WHILE || around.kind == Kind.REPEAT) {
                return around;
            }
        }
        return null;
    }

    public boolean contains(Node other) {
        return start <= other.start && other.end <= end;
    }

    /** Its position among its parent's children. */
    public int index() {
        return index;
    }

    /** The local that a name or declaration stands for; null for a global, and for any other node. */
    public @Nullable Variable variable() {
        return variable;
    }

    /** Whether it names a function's parameter. */
    public boolean isParameter() {
        Node declaration = variable == null ? null : variable.declaration;
        return declaration != null && declaration.parent.parent.kind == Kind.FUNCTION;
    }

    public boolean isGlobal(String name) {
        return kind == Kind.NAME && variable == null && text.equals(name);
    }

    /** Whether it stands to the left of {@code =}. */
    public boolean isAssignedTo() {
        return parent.index == 0 && parent.kind == Kind.LIST && parent.parent.kind == Kind.ASSIGNMENT;
    }

    /** The declaration, name or field that it is assigned to, or null. */
    public @Nullable Node target() {
        Node statement = parent.parent;
        boolean assigned = parent.kind == Kind.LIST
                && parent.index == 1
                && (statement.kind == Kind.LOCAL || statement.kind == Kind.ASSIGNMENT);
        return assigned && index < statement.child(0).size()
                ? statement.child(0).child(index)
                : null;
    }

    /** Whether it is certainly one number, string, boolean or nil. */
    public boolean isConstant() {
        Kind of = origin().kind;
        return of == Kind.STRING || of == Kind.NIL || of == Kind.TRUE || of == Kind.FALSE || number() != null;
    }

    /** Whether, at the end of a list, it may stand for any number of values. */
    public boolean mayExpand() {
        return kind == Kind.VARARG
                || kind == Kind.METHOD_CALL
                || (kind == Kind.CALL && !calls("tonumber") && !calls("tostring") && !callsCommand());
    }

    /** The expression that gave it its value, looking through parentheses and locals that are never reassigned. */
    public Node origin() {
        Node node = this;
        while (node.kind == Kind.PARENTHESES) {
            node = node.child(0);
        }
        Node origin = node.variable == null ? null : node.variable.origin();
        return origin == null ? node : origin;
    }

    /** Its value if that is certainly one number, else null. */
    public @Nullable Double number() {
        Node origin = origin();
        boolean negated = origin.is(Kind.UNARY, "-");
        Node numeral = negated ? origin.child(0).origin() : origin;
        if (numeral.kind != Kind.NUMBER) {
            return null;
        }
        return negated ? 0 - numeral.number : numeral.number;
    }

    /** Its value, read as UTF-8, if that is certainly one string, else null. */
    public @Nullable String string() {
        Node origin = origin();
        if (origin.string == null && origin.kind == Kind.STRING) {
            origin.string = Bytes.toText(origin.text);
        }
        return origin.string;
    }

    /** Whether it is certainly {@code library.member}, such as {@code math.floor}. */
    public boolean isMember(String library, String member) {
        Node origin = origin();
        return origin.kind == Kind.INDEX
                && origin.child(1).origin().is(Kind.STRING, member)
                && origin.child(0).origin().isGlobal(library);
    }

    /** Whether it calls the global function of this name. */
    public boolean calls(String function) {
        return kind == Kind.CALL && child(0).origin().isGlobal(function);
    }

    /** Whether it calls {@code redis.function}, or {@code server.function} as Valkey also spells it. */
    public boolean callsRedis(String function) {
        return redisFunction().equals(function);
    }

    /** Whether it is a {@code redis.call} or a {@code redis.pcall}. */
    public boolean callsCommand() {
        String function = redisFunction();
        return function.equals("call") || function.equals("pcall");
    }

    private String redisFunction() {
        Node function = kind == Kind.CALL ? child(0).origin() : null;
        if (function == null || function.kind != Kind.INDEX) {
            return "";
        }
        Node library = function.child(0).origin();
        Node member = function.child(1).origin();
        return member.kind == Kind.STRING && (library.isGlobal("redis") || library.isGlobal("server"))
                ? member.text
                : "";
    }

    /** The value of a table constructor's field, or null. */
    public @Nullable Node field(String name) {
        for (Node item : children) {
            if (item.kind == Kind.FIELD && item.child(0).origin().is(Kind.STRING, name)) {
                return item.child(1);
            }
        }
        return null;
    }
}
