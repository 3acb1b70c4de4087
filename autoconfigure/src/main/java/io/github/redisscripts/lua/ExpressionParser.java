package io.github.redisscripts.lua;

import java.util.ArrayList;
import java.util.List;

/** Parses the expressions of Lua 5.1, by the priority of their operators. */
final class ExpressionParser {

    private final Cursor in;
    private final Lexer lexer;
    private final Scopes scopes;
    private final SyntaxErrors errors;
    private final Parser statements;
    // Lua looks past the name that starts a table's item, and so misses a line break after it.
    private int lookedPast = -1;

    ExpressionParser(Cursor in, Parser statements) {
        this.in = in;
        this.lexer = in.lexer;
        this.scopes = in.scopes;
        this.errors = in.errors;
        this.statements = statements;
    }

    Node list() throws InvalidLuaException {
        return in.list(lexer.start(), addAll(new ArrayList<>()));
    }

    /** Parses expressions with commas between them. */
    List<Node> addAll(List<Node> into) throws InvalidLuaException {
        int held = 0;
        do {
            Node value = expression();
            into.add(value);
            scopes.hold(value);
            held++;
        } while (in.take(Token.COMMA));
        scopes.release(held);
        return into;
    }

    Node expression() throws InvalidLuaException {
        return expression(0);
    }

    private Node expression(int priority) throws InvalidLuaException {
        in.descend();
        int start = lexer.start();
        Token token = lexer.token();
        Node left;
        if (token == Token.NOT || token == Token.MINUS || token == Token.LENGTH) {
            lexer.advance();
            left = in.node(Kind.UNARY, start, token.text, expression(Token.UNARY_PRIORITY));
        } else {
            left = operand();
        }
        for (Token operator = lexer.token(); operator.left > priority; operator = lexer.token()) {
            lexer.advance();
            left = in.node(Kind.BINARY, start, operator.text, left, expression(operator.right));
        }
        in.ascend();
        return left;
    }

    private Node operand() throws InvalidLuaException {
        return switch (lexer.token()) {
            case STRING -> in.leaf(Kind.STRING, lexer.text());
            case NUMBER -> number();
            case NIL -> in.leaf(Kind.NIL, "");
            case TRUE -> in.leaf(Kind.TRUE, "");
            case FALSE -> in.leaf(Kind.FALSE, "");
            case ELLIPSIS -> vararg();
            case OPEN_BRACE -> table();
            case FUNCTION -> {
                int start = lexer.start();
                lexer.advance();
                yield statements.function(start, false);
            }
            default -> suffixed();
        };
    }

    private Node number() throws InvalidLuaException {
        double value = lexer.number();
        Node number = in.leaf(Kind.NUMBER, "");
        number.number = value;
        return number;
    }

    private Node vararg() throws InvalidLuaException {
        Node vararg = in.leaf(Kind.VARARG, "");
        if (!scopes.isVararg()) {
            throw errors.at(vararg, "This function takes no '...'. Add it to the parameters.");
        }
        return vararg;
    }

    private Node table() throws InvalidLuaException {
        int start = lexer.start();
        lexer.advance();
        List<Node> items = new ArrayList<>();
        while (lexer.token() != Token.CLOSE_BRACE) {
            items.add(item());
            if (!in.take(Token.COMMA) && !in.take(Token.SEMICOLON)) {
                break;
            }
        }
        in.close(Token.CLOSE_BRACE, Token.OPEN_BRACE, start);
        return in.node(Kind.TABLE, start, "", items);
    }

    private Node item() throws InvalidLuaException {
        int start = lexer.start();
        Node key;
        if (lexer.token() == Token.OPEN_BRACKET) {
            key = bracketed();
        } else if (lexer.token() == Token.NAME && lexer.isFollowedByAssign()) {
            key = in.name(Kind.STRING);
        } else {
            lookedPast = lexer.token() == Token.NAME ? lexer.end() : -1;
            return expression();
        }
        in.expect(Token.ASSIGN);
        return in.node(Kind.FIELD, start, "", key, expression());
    }

    Node suffixed() throws InvalidLuaException {
        Node node = prefix();
        while (true) {
            switch (lexer.token()) {
                case DOT -> {
                    lexer.advance();
                    node = member(node);
                }
                case OPEN_BRACKET -> node = in.node(Kind.INDEX, node.start(), "", node, bracketed());
                case COLON -> {
                    lexer.advance();
                    String method = lexer.text();
                    in.expectName();
                    lexer.advance();
                    node = call(Kind.METHOD_CALL, node, method);
                }
                case OPEN_PAREN, OPEN_BRACE, STRING -> node = call(Kind.CALL, node, "");
                default -> {
                    return node;
                }
            }
        }
    }

    private Node prefix() throws InvalidLuaException {
        if (lexer.token() == Token.NAME) {
            return variable();
        }
        int start = lexer.start();
        if (!in.take(Token.OPEN_PAREN)) {
            throw errors.expected("a value");
        }
        Node inner = expression();
        in.close(Token.CLOSE_PAREN, Token.OPEN_PAREN, start);
        return in.node(Kind.PARENTHESES, start, "", inner);
    }

    private Node call(Kind kind, Node callee, String method) throws InvalidLuaException {
        List<Node> parts = new ArrayList<>();
        parts.add(callee);
        scopes.hold(callee);
        int opening = lexer.start();
        if (lexer.token() == Token.STRING || lexer.token() == Token.OPEN_BRACE) {
            parts.add(operand());
        } else {
            if (lexer.token() == Token.OPEN_PAREN && lexer.startsLine() && lexer.previousEnd() != lookedPast) {
                throw errors.here("Lua 5.1 cannot tell whether this is a call or a new statement."
                        + " Move it to the line before, or end that line with ';'.");
            }
            in.expect(Token.OPEN_PAREN);
            if (lexer.token() != Token.CLOSE_PAREN) {
                addAll(parts);
            }
            in.close(Token.CLOSE_PAREN, Token.OPEN_PAREN, opening);
        }
        scopes.release(1);
        return in.node(kind, callee.start(), method, parts);
    }

    Node member(Node table) throws InvalidLuaException {
        return in.node(Kind.INDEX, table.start(), "", table, in.name(Kind.STRING));
    }

    private Node bracketed() throws InvalidLuaException {
        int start = lexer.start();
        lexer.advance();
        Node key = expression();
        in.close(Token.CLOSE_BRACKET, Token.OPEN_BRACKET, start);
        return key;
    }

    Node variable() throws InvalidLuaException {
        Node name = in.name(Kind.NAME);
        name.variable = scopes.find(name);
        if (name.variable == null) {
            in.tree.addGlobal(name);
        }
        return name;
    }
}
