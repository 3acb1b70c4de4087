package io.github.redisscripts.lua;

import java.util.ArrayList;
import java.util.List;

/** Parses the statements of Lua 5.1 by recursive descent, binding each name to its variable on the way. */
final class Parser {

    private static final int HIDDEN_LOOP_VARIABLES = 3;

    private final Cursor in;
    private final Lexer lexer;
    private final Scopes scopes;
    private final SyntaxErrors errors;
    private final ExpressionParser expressions;

    private Parser(Cursor in) {
        this.in = in;
        this.lexer = in.lexer;
        this.scopes = in.scopes;
        this.errors = in.errors;
        this.expressions = new ExpressionParser(in, this);
    }

    static Tree parse(Source source) throws InvalidLuaException {
        Cursor in = new Cursor(source);
        new Parser(in).statements();
        if (in.lexer.token() != Token.EOF) {
            throw in.errors.afterScript();
        }

        in.scopes.finish();
        Body.markReachable(in.tree);
        return in.tree;
    }

    private Node block() throws InvalidLuaException {
        int mark = scopes.enterBlock();
        Node block = statements();
        scopes.leaveBlock(mark);
        return block;
    }

    private Node loopBlock() throws InvalidLuaException {
        scopes.enterLoop();
        Node block = block();
        scopes.leaveLoop();
        return block;
    }

    private Node statements() throws InvalidLuaException {
        in.descend();
        int start = lexer.previousEnd();
        List<Node> statements = new ArrayList<>();
        while (!lexer.token().endsBlock()) {
            Node statement = statement();
            statements.add(statement);
            in.take(Token.SEMICOLON);
            if ((statement.is(Kind.RETURN) || statement.is(Kind.BREAK))
                    && !lexer.token().endsBlock()) {
                throw errors.afterLastStatement(statement);
            }
        }
        in.ascend();
        return in.node(Kind.BLOCK, start, "", statements);
    }

    private Node statement() throws InvalidLuaException {
        int start = lexer.start();
        Token first = lexer.token();
        if (first == Token.NAME || first == Token.OPEN_PAREN) {
            return callOrAssignment(start);
        }
        return switch (first) {
            case LOCAL -> local(start);
            case IF -> conditional(start);
            case RETURN -> returnStatement(start);
            case FOR -> forLoop(start);
            case WHILE -> whileLoop(start);
            case REPEAT -> repeatLoop(start);
            case FUNCTION -> functionStatement(start);
            case DO -> doBlock(start);
            case BREAK -> breakStatement();
            default -> throw errors.expected("a statement");
        };
    }

    private Node callOrAssignment(int start) throws InvalidLuaException {
        Node first = expressions.suffixed();
        if (first.is(Kind.CALL) || first.is(Kind.METHOD_CALL)) {
            return first;
        }
        List<Node> targets = new ArrayList<>();
        targets.add(first);
        while (in.take(Token.COMMA)) {
            targets.add(expressions.suffixed());
            if (targets.size() - 1 > in.levelsLeft()) {
                throw errors.at(first, "This assignment has more targets than Lua allows. Split it.");
            }
        }
        Node list = in.list(start, targets);
        if (lexer.token() != Token.ASSIGN) {
            throw errors.notAStatement(first);
        }
        for (Node target : targets) {
            if (!target.is(Kind.NAME) && !target.is(Kind.INDEX)) {
                throw errors.at(target, "Nothing can be assigned to this. Name a variable or a field.");
            }
        }
        lexer.advance();
        return in.node(Kind.ASSIGNMENT, start, "", list, expressions.list());
    }

    private Node local(int start) throws InvalidLuaException {
        lexer.advance();
        if (in.take(Token.FUNCTION)) {
            Node name = in.name(Kind.DECLARATION);
            Node names = in.list(name.start(), List.of(name));
            Variable variable = in.declare(name);
            Node function = function(start, false);
            variable.initializer = function;
            return in.node(Kind.LOCAL, start, "", names, in.list(start, List.of(function)));
        }
        Node names = declarations();
        Node values = in.take(Token.ASSIGN) ? expressions.list() : in.list(lexer.previousEnd(), List.of());
        for (int i = 0; i < names.size(); i++) {
            in.declare(names.child(i)).initializer = i < values.size() ? values.child(i) : null;
        }
        return in.node(Kind.LOCAL, start, "", names, values);
    }

    private Node conditional(int start) throws InvalidLuaException {
        List<Node> parts = new ArrayList<>();
        do {
            lexer.advance();
            parts.add(expressions.expression());
            in.expect(Token.THEN);
            parts.add(block());
        } while (lexer.token() == Token.ELSEIF);
        if (in.take(Token.ELSE)) {
            parts.add(block());
        }
        in.close(Token.END, Token.IF, start);
        return in.node(Kind.IF, start, "", parts);
    }

    private Node returnStatement(int start) throws InvalidLuaException {
        lexer.advance();
        boolean bare = lexer.token().endsBlock() || lexer.token() == Token.SEMICOLON;
        return in.node(Kind.RETURN, start, "", bare ? List.of() : expressions.addAll(new ArrayList<>()));
    }

    private Node forLoop(int start) throws InvalidLuaException {
        lexer.advance();
        Node names = declarations();
        boolean numeric = names.size() == 1 && in.take(Token.ASSIGN);
        if (!numeric) {
            in.expect(Token.IN);
        }
        Node values = expressions.list();
        if (numeric && (values.size() < 2 || values.size() > 3)) {
            throw errors.at(values, "A counting loop takes a start, a limit and maybe a step: for i = 1, 10 do.");
        }
        in.expect(Token.DO);
        int mark = scopes.enterBlock();
        for (int i = 0; i < HIDDEN_LOOP_VARIABLES; i++) {
            scopes.declare("", names.start(), names.end());
        }
        for (Node name : names.children()) {
            in.declare(name);
        }
        Node body = loopBlock();
        scopes.leaveBlock(mark);
        in.close(Token.END, Token.FOR, start);
        return in.node(Kind.FOR, start, numeric ? "=" : "in", names, values, body);
    }

    private Node whileLoop(int start) throws InvalidLuaException {
        lexer.advance();
        Node condition = expressions.expression();
        in.expect(Token.DO);
        Node body = loopBlock();
        in.close(Token.END, Token.WHILE, start);
        return in.node(Kind.WHILE, start, "", condition, body);
    }

    private Node repeatLoop(int start) throws InvalidLuaException {
        lexer.advance();
        int mark = scopes.enterBlock();
        scopes.enterLoop();
        Node body = statements();
        scopes.leaveLoop();
        in.close(Token.UNTIL, Token.REPEAT, start);
        Node condition = expressions.expression();
        scopes.leaveBlock(mark);
        return in.node(Kind.REPEAT, start, "", body, condition);
    }

    private Node functionStatement(int start) throws InvalidLuaException {
        lexer.advance();
        Node target = expressions.variable();
        while (in.take(Token.DOT)) {
            target = expressions.member(target);
        }
        boolean method = in.take(Token.COLON);
        if (method) {
            target = expressions.member(target);
        }
        Node targets = in.list(target.start(), List.of(target));
        Node values = in.list(start, List.of(function(start, method)));
        return in.node(Kind.ASSIGNMENT, start, Token.FUNCTION.text, targets, values);
    }

    private Node doBlock(int start) throws InvalidLuaException {
        lexer.advance();
        Node block = block();
        in.close(Token.END, Token.DO, start);
        return block;
    }

    private Node breakStatement() throws InvalidLuaException {
        Node statement = in.leaf(Kind.BREAK, "");
        if (!scopes.isInLoop()) {
            throw errors.at(statement, "There is no loop to break out of. To leave a function or script, return.");
        }
        return statement;
    }

    Node function(int start, boolean method) throws InvalidLuaException {
        scopes.enterFunction();
        int opening = lexer.start();
        in.expect(Token.OPEN_PAREN);
        if (method) {
            scopes.declare("self", opening, opening + 1);
        }
        List<Node> parameters = new ArrayList<>();
        if (lexer.token() != Token.CLOSE_PAREN) {
            do {
                if (in.take(Token.ELLIPSIS)) {
                    scopes.allowVararg();
                    // Lua 5.1 still gives such a function the local that Lua 5.0 did.
                    scopes.declare("arg", opening, opening + 1);
                    break;
                }
                Node parameter = in.name(Kind.DECLARATION);
                in.declare(parameter);
                parameters.add(parameter);
            } while (in.take(Token.COMMA));
        }
        in.close(Token.CLOSE_PAREN, Token.OPEN_PAREN, opening);
        Node list = in.list(opening, parameters);
        Node body = statements();
        in.close(Token.END, Token.FUNCTION, start);
        scopes.leaveFunction();
        return in.node(Kind.FUNCTION, start, method ? "self" : "", list, body);
    }

    private Node declarations() throws InvalidLuaException {
        int start = lexer.start();
        List<Node> names = new ArrayList<>();
        do {
            names.add(in.name(Kind.DECLARATION));
        } while (in.take(Token.COMMA));
        return in.list(start, names);
    }
}
