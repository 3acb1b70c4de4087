package io.github.redisscripts.lua;

import java.util.ArrayList;
import java.util.List;

/** Parses Lua 5.1 by recursive descent, binding each name to its variable on the way. */
final class Parser {

    private static final int MAX_DEPTH = 200;
    private static final Node[] NO_NODES = {};
    private static final int HIDDEN_LOOP_VARIABLES = 3;

    private final Source source;
    private final Lexer lexer;
    private final Scopes scopes;
    private final SyntaxErrors errors;
    private final Tree tree = new Tree();
    private int depth;
    // Lua looks past the name that starts a table's item, and so misses a line break after it.
    private int lookedPast = -1;

    private Parser(Source source) throws InvalidLuaException {
        this.source = source;
        this.lexer = new Lexer(source, Shebang.length(source));
        this.scopes = new Scopes(source);
        this.errors = new SyntaxErrors(source, lexer);
    }

    static Tree parse(Source source) throws InvalidLuaException {
        Parser parser = new Parser(source);
        parser.statements();
        if (parser.lexer.token() != Token.EOF) {
            throw parser.errors.afterScript();
        }
        parser.scopes.finish();
        Body.markReachable(parser.tree);
        return parser.tree;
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
        descend();
        int start = lexer.previousEnd();
        List<Node> statements = new ArrayList<>();
        while (!lexer.token().endsBlock()) {
            Node statement = statement();
            statements.add(statement);
            take(Token.SEMICOLON);
            if ((statement.is(Kind.RETURN) || statement.is(Kind.BREAK))
                    && !lexer.token().endsBlock()) {
                throw errors.afterLastStatement(statement);
            }
        }
        depth--;
        return node(Kind.BLOCK, start, "", statements);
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
        Node first = suffixed();
        if (first.is(Kind.CALL) || first.is(Kind.METHOD_CALL)) {
            return first;
        }
        List<Node> targets = new ArrayList<>();
        targets.add(first);
        while (take(Token.COMMA)) {
            targets.add(suffixed());
            if (targets.size() - 1 > MAX_DEPTH - depth) {
                throw errors.at(first, "This assignment has more targets than Lua allows. Split it.");
            }
        }
        Node list = list(start, targets);
        if (lexer.token() != Token.ASSIGN) {
            throw errors.notAStatement(first);
        }
        for (Node target : targets) {
            if (!target.is(Kind.NAME) && !target.is(Kind.INDEX)) {
                throw errors.at(target, "Nothing can be assigned to this. Name a variable or a field.");
            }
        }
        lexer.advance();
        return node(Kind.ASSIGNMENT, start, "", list, expressionList());
    }

    private Node local(int start) throws InvalidLuaException {
        lexer.advance();
        if (take(Token.FUNCTION)) {
            Node name = name(Kind.DECLARATION);
            Node names = list(name.start(), List.of(name));
            Variable variable = declare(name);
            Node function = function(start, false);
            variable.initializer = function;
            return node(Kind.LOCAL, start, "", names, list(start, List.of(function)));
        }
        Node names = declarations();
        Node values = take(Token.ASSIGN) ? expressionList() : list(lexer.previousEnd(), List.of());
        for (int i = 0; i < names.size(); i++) {
            declare(names.child(i)).initializer = i < values.size() ? values.child(i) : null;
        }
        return node(Kind.LOCAL, start, "", names, values);
    }

    private Node conditional(int start) throws InvalidLuaException {
        List<Node> parts = new ArrayList<>();
        do {
            lexer.advance();
            parts.add(expression(0));
            expect(Token.THEN);
            parts.add(block());
        } while (lexer.token() == Token.ELSEIF);
        if (take(Token.ELSE)) {
            parts.add(block());
        }
        close(Token.END, Token.IF, start);
        return node(Kind.IF, start, "", parts);
    }

    private Node returnStatement(int start) throws InvalidLuaException {
        lexer.advance();
        boolean bare = lexer.token().endsBlock() || lexer.token() == Token.SEMICOLON;
        return node(Kind.RETURN, start, "", bare ? List.of() : expressions(new ArrayList<>()));
    }

    private Node forLoop(int start) throws InvalidLuaException {
        lexer.advance();
        Node names = declarations();
        boolean numeric = names.size() == 1 && take(Token.ASSIGN);
        if (!numeric) {
            expect(Token.IN);
        }
        Node values = expressionList();
        if (numeric && (values.size() < 2 || values.size() > 3)) {
            throw errors.at(values, "A counting loop takes a start, a limit and maybe a step: for i = 1, 10 do.");
        }
        expect(Token.DO);
        int mark = scopes.enterBlock();
        for (int i = 0; i < HIDDEN_LOOP_VARIABLES; i++) {
            scopes.declare("", names.start(), names.end());
        }
        for (Node name : names.children()) {
            declare(name);
        }
        Node body = loopBlock();
        scopes.leaveBlock(mark);
        close(Token.END, Token.FOR, start);
        return node(Kind.FOR, start, numeric ? "=" : "in", names, values, body);
    }

    private Node whileLoop(int start) throws InvalidLuaException {
        lexer.advance();
        Node condition = expression(0);
        expect(Token.DO);
        Node body = loopBlock();
        close(Token.END, Token.WHILE, start);
        return node(Kind.WHILE, start, "", condition, body);
    }

    private Node repeatLoop(int start) throws InvalidLuaException {
        lexer.advance();
        int mark = scopes.enterBlock();
        scopes.enterLoop();
        Node body = statements();
        scopes.leaveLoop();
        close(Token.UNTIL, Token.REPEAT, start);
        Node condition = expression(0);
        scopes.leaveBlock(mark);
        return node(Kind.REPEAT, start, "", body, condition);
    }

    private Node functionStatement(int start) throws InvalidLuaException {
        lexer.advance();
        Node target = variable();
        while (take(Token.DOT)) {
            target = member(target);
        }
        boolean method = take(Token.COLON);
        if (method) {
            target = member(target);
        }
        Node targets = list(target.start(), List.of(target));
        Node values = list(start, List.of(function(start, method)));
        return node(Kind.ASSIGNMENT, start, Token.FUNCTION.text, targets, values);
    }

    private Node doBlock(int start) throws InvalidLuaException {
        lexer.advance();
        Node block = block();
        close(Token.END, Token.DO, start);
        return block;
    }

    private Node breakStatement() throws InvalidLuaException {
        Node statement = leaf(Kind.BREAK, "");
        if (!scopes.isInLoop()) {
            throw errors.at(statement, "There is no loop to break out of. To leave a function or script, return.");
        }
        return statement;
    }

    private Node function(int start, boolean method) throws InvalidLuaException {
        scopes.enterFunction();
        int opening = lexer.start();
        expect(Token.OPEN_PAREN);
        if (method) {
            scopes.declare("self", opening, opening + 1);
        }
        List<Node> parameters = new ArrayList<>();
        if (lexer.token() != Token.CLOSE_PAREN) {
            do {
                if (take(Token.ELLIPSIS)) {
                    scopes.allowVararg();
                    // Lua 5.1 still gives such a function the local that Lua 5.0 did.
                    scopes.declare("arg", opening, opening + 1);
                    break;
                }
                Node parameter = name(Kind.DECLARATION);
                declare(parameter);
                parameters.add(parameter);
            } while (take(Token.COMMA));
        }
        close(Token.CLOSE_PAREN, Token.OPEN_PAREN, opening);
        Node list = list(opening, parameters);
        Node body = statements();
        close(Token.END, Token.FUNCTION, start);
        scopes.leaveFunction();
        return node(Kind.FUNCTION, start, "", list, body);
    }

    private Node expressionList() throws InvalidLuaException {
        return list(lexer.start(), expressions(new ArrayList<>()));
    }

    private List<Node> expressions(List<Node> into) throws InvalidLuaException {
        int held = 0;
        do {
            Node value = expression(0);
            into.add(value);
            scopes.hold(value);
            held++;
        } while (take(Token.COMMA));
        scopes.release(held);
        return into;
    }

    private Node expression(int priority) throws InvalidLuaException {
        descend();
        int start = lexer.start();
        Token token = lexer.token();
        Node left;
        if (token == Token.NOT || token == Token.MINUS || token == Token.LENGTH) {
            lexer.advance();
            left = node(Kind.UNARY, start, token.text, expression(Token.UNARY_PRIORITY));
        } else {
            left = operand();
        }
        for (Token operator = lexer.token(); operator.left > priority; operator = lexer.token()) {
            lexer.advance();
            left = node(Kind.BINARY, start, operator.text, left, expression(operator.right));
        }
        depth--;
        return left;
    }

    private Node operand() throws InvalidLuaException {
        return switch (lexer.token()) {
            case STRING -> leaf(Kind.STRING, lexer.text());
            case NUMBER -> number();
            case NIL -> leaf(Kind.NIL, "");
            case TRUE -> leaf(Kind.TRUE, "");
            case FALSE -> leaf(Kind.FALSE, "");
            case ELLIPSIS -> vararg();
            case OPEN_BRACE -> table();
            case FUNCTION -> {
                int start = lexer.start();
                lexer.advance();
                yield function(start, false);
            }
            default -> suffixed();
        };
    }

    private Node number() throws InvalidLuaException {
        double value = lexer.number();
        Node number = leaf(Kind.NUMBER, "");
        number.number = value;
        return number;
    }

    private Node vararg() throws InvalidLuaException {
        Node vararg = leaf(Kind.VARARG, "");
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
            if (!take(Token.COMMA) && !take(Token.SEMICOLON)) {
                break;
            }
        }
        close(Token.CLOSE_BRACE, Token.OPEN_BRACE, start);
        return node(Kind.TABLE, start, "", items);
    }

    private Node item() throws InvalidLuaException {
        int start = lexer.start();
        Node key;
        if (lexer.token() == Token.OPEN_BRACKET) {
            key = bracketed();
        } else if (lexer.token() == Token.NAME && lexer.isFollowedByAssign()) {
            key = name(Kind.STRING);
        } else {
            lookedPast = lexer.token() == Token.NAME ? lexer.end() : -1;
            return expression(0);
        }
        expect(Token.ASSIGN);
        return node(Kind.FIELD, start, "", key, expression(0));
    }

    private Node suffixed() throws InvalidLuaException {
        Node node = prefix();
        while (true) {
            switch (lexer.token()) {
                case DOT -> {
                    lexer.advance();
                    node = member(node);
                }
                case OPEN_BRACKET -> node = node(Kind.INDEX, node.start(), "", node, bracketed());
                case COLON -> {
                    lexer.advance();
                    String method = lexer.text();
                    expectName();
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
        if (!take(Token.OPEN_PAREN)) {
            throw errors.expected("a value");
        }
        Node inner = expression(0);
        close(Token.CLOSE_PAREN, Token.OPEN_PAREN, start);
        return node(Kind.PARENTHESES, start, "", inner);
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
                throw source.syntaxError(
                        opening,
                        opening + 1,
                        "Lua 5.1 cannot tell whether this is a call or a new statement."
                                + " Move it to the line before, or end that line with ';'.");
            }
            expect(Token.OPEN_PAREN);
            if (lexer.token() != Token.CLOSE_PAREN) {
                expressions(parts);
            }
            close(Token.CLOSE_PAREN, Token.OPEN_PAREN, opening);
        }
        scopes.release(1);
        return node(kind, callee.start(), method, parts);
    }

    private Node member(Node table) throws InvalidLuaException {
        return node(Kind.INDEX, table.start(), "", table, name(Kind.STRING));
    }

    private Node bracketed() throws InvalidLuaException {
        int start = lexer.start();
        lexer.advance();
        Node key = expression(0);
        close(Token.CLOSE_BRACKET, Token.OPEN_BRACKET, start);
        return key;
    }

    private Node variable() throws InvalidLuaException {
        Node name = name(Kind.NAME);
        name.variable = scopes.find(name);
        return name;
    }

    private Node declarations() throws InvalidLuaException {
        int start = lexer.start();
        List<Node> names = new ArrayList<>();
        do {
            names.add(name(Kind.DECLARATION));
        } while (take(Token.COMMA));
        return list(start, names);
    }

    private Variable declare(Node name) throws InvalidLuaException {
        Variable variable = scopes.declare(name.text(), name.start(), name.end());
        name.variable = variable;
        variable.declaration = name;
        return variable;
    }

    private Node name(Kind kind) throws InvalidLuaException {
        expectName();
        return leaf(kind, lexer.text());
    }

    private void expectName() throws InvalidLuaException {
        if (lexer.token() != Token.NAME) {
            throw errors.notAName();
        }
    }

    private Node leaf(Kind kind, String text) throws InvalidLuaException {
        int start = lexer.start();
        lexer.advance();
        return node(kind, start, text, NO_NODES);
    }

    private Node list(int start, List<Node> items) {
        return node(Kind.LIST, start, "", items);
    }

    private Node node(Kind kind, int start, String text, List<Node> children) {
        return node(kind, start, text, children.toArray(NO_NODES));
    }

    private Node node(Kind kind, int start, String text, Node... children) {
        return tree.add(new Node(kind, start, lexer.previousEnd(), text, children, scopes.body()));
    }

    private boolean take(Token token) throws InvalidLuaException {
        if (lexer.token() != token) {
            return false;
        }
        lexer.advance();
        return true;
    }

    private void expect(Token token) throws InvalidLuaException {
        if (!take(token)) {
            throw errors.expected("'" + token.text + "'");
        }
    }

    private void close(Token closing, Token opening, int start) throws InvalidLuaException {
        if (!take(closing)) {
            throw errors.unclosed(closing, opening, start);
        }
    }

    private void descend() throws InvalidLuaException {
        if (++depth > MAX_DEPTH) {
            throw errors.here("Lua allows 200 levels of nesting, and each '..' is one. Split this up.");
        }
    }
}
