package io.github.redisscripts.lua;

import java.util.List;

/** How far a script is parsed, and the small steps by which the parsers take tokens and make nodes. */
final class Cursor {

    private static final int MAX_DEPTH = 200;
    private static final Node[] NO_NODES = {};

    final Lexer lexer;
    final Scopes scopes;
    final SyntaxErrors errors;
    final Tree tree = new Tree();
    private int depth;

    Cursor(Source source) throws InvalidLuaException {
        this.lexer = new Lexer(source, Shebang.length(source));
        this.scopes = new Scopes(source);
        this.errors = new SyntaxErrors(source, lexer);
    }

    Variable declare(Node name) throws InvalidLuaException {
        Variable variable = scopes.declare(name.text(), name.start(), name.end());
        name.variable = variable;
        variable.declaration = name;
        return variable;
    }

    Node name(Kind kind) throws InvalidLuaException {
        expectName();
        return leaf(kind, lexer.text());
    }

    void expectName() throws InvalidLuaException {
        if (lexer.token() != Token.NAME) {
            throw errors.notAName();
        }
    }

    Node leaf(Kind kind, String text) throws InvalidLuaException {
        int start = lexer.start();
        lexer.advance();
        return node(kind, start, text, NO_NODES);
    }

    Node list(int start, List<Node> items) {
        return node(Kind.LIST, start, "", items);
    }

    Node node(Kind kind, int start, String text, List<Node> children) {
        return node(kind, start, text, children.toArray(NO_NODES));
    }

    Node node(Kind kind, int start, String text, Node... children) {
        return tree.add(new Node(kind, start, lexer.previousEnd(), text, children, scopes.body()));
    }

    boolean take(Token token) throws InvalidLuaException {
        if (lexer.token() != token) {
            return false;
        }
        lexer.advance();
        return true;
    }

    void expect(Token token) throws InvalidLuaException {
        if (!take(token)) {
            throw errors.expected("'" + token.text + "'");
        }
    }

    void close(Token closing, Token opening, int start) throws InvalidLuaException {
        if (!take(closing)) {
            throw errors.unclosed(closing, opening, start);
        }
    }

    void descend() throws InvalidLuaException {
        if (++depth > MAX_DEPTH) {
            throw errors.here("Lua allows 200 levels of nesting, and each '..' is one. Split this up.");
        }
    }

    void ascend() {
        depth--;
    }

    int levelsLeft() {
        return MAX_DEPTH - depth;
    }
}
