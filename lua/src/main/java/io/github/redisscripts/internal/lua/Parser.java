package io.github.redisscripts.internal.lua;

import io.github.redisscripts.internal.lua.Expression.Binary;
import io.github.redisscripts.internal.lua.Expression.BooleanLiteral;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.FunctionCall;
import io.github.redisscripts.internal.lua.Expression.FunctionLiteral;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.MethodCall;
import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.Expression.NilLiteral;
import io.github.redisscripts.internal.lua.Expression.NumberLiteral;
import io.github.redisscripts.internal.lua.Expression.Parentheses;
import io.github.redisscripts.internal.lua.Expression.StringLiteral;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.Expression.Unary;
import io.github.redisscripts.internal.lua.Expression.Vararg;
import io.github.redisscripts.internal.lua.Statement.Assignment;
import io.github.redisscripts.internal.lua.Statement.Block;
import io.github.redisscripts.internal.lua.Statement.Branch;
import io.github.redisscripts.internal.lua.Statement.Break;
import io.github.redisscripts.internal.lua.Statement.CallStatement;
import io.github.redisscripts.internal.lua.Statement.For;
import io.github.redisscripts.internal.lua.Statement.If;
import io.github.redisscripts.internal.lua.Statement.Local;
import io.github.redisscripts.internal.lua.Statement.NumericFor;
import io.github.redisscripts.internal.lua.Statement.Repeat;
import io.github.redisscripts.internal.lua.Statement.Return;
import io.github.redisscripts.internal.lua.Statement.While;
import java.util.ArrayList;
import java.util.List;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/** Parses Lua 5.1 by recursive descent, binding each name to its variable on the way. */
final class Parser {

    private static final int MAX_DEPTH = 200;
    private static final int HIDDEN_LOOP_VARIABLES = 3;

    /** Every node, in the order in which they end, so that nothing has to walk the tree. */
    final List<LuaNode> nodes = new ArrayList<>();

    final MultiValueMap<String, Expression> globals = new LinkedMultiValueMap<>();
    final Lexer lexer;
    final Scopes scopes;

    private final SyntaxErrors errors;
    private int depth;
    // The end of the name that starts a table's item. Lua reads ahead there, and so misses a line break before '('.
    private int lookedPast = -1;

    Parser(Source source) throws InvalidLuaException {
        this.lexer = new Lexer(source, source.shebangLength());
        this.scopes = new Scopes(source);
        this.errors = new SyntaxErrors(source, lexer);
    }

    Block script() throws InvalidLuaException {
        Block root = statements();
        if (!lexer.is(Lexer.EOF)) {
            throw errors.here("This " + errors.found()
                    + " belongs to no open block. Remove it, or look for an extra 'end' above.");
        }
        for (LuaNode node : nodes) {
            if (node instanceof Break && node.loop() == null) {
                throw errors.at(node, "There is no loop to break out of. To leave a function or script, return.");
            }
        }
        scopes.declared.forEach(Variable::resolve);
        return root;
    }

    private Block block() throws InvalidLuaException {
        int mark = scopes.enterBlock();
        Block block = statements();
        scopes.leaveBlock(mark);
        return block;
    }

    private Block statements() throws InvalidLuaException {
        descend();
        int start = lexer.previousEnd;
        List<Statement> statements = new ArrayList<>();
        while (!lexer.endsBlock()) {
            int gap = lexer.previousEnd;
            int first = lexer.start;
            Statement statement = statement();
            lexer.attachComments(gap, first, statement);
            statements.add(statement);
            take(";");
            if ((statement instanceof Return || statement instanceof Break) && !lexer.endsBlock()) {
                throw errors.expected(
                        "the block to end after '" + (statement instanceof Return ? "return'" : "break'"));
            }
        }
        depth--;
        return node(start, new Block(statements));
    }

    private Statement statement() throws InvalidLuaException {
        return switch (lexer.token) {
            case Lexer.NAME, "(" -> callOrAssignment(lexer.start);
            case "local" -> local(skip());
            case "if" -> conditional(skip());
            case "return" -> node(skip(), new Return(lexer.endsBlock() || lexer.is(";") ? List.of() : list()));
            case "for" -> forLoop(skip());
            case "while" -> whileLoop(skip());
            case "repeat" -> repeatLoop(skip());
            case "function" -> functionStatement(skip());
            case "do" -> blockUntilEnd("do", skip());
            case "break" -> leaf(new Break());
            default -> throw errors.expected("a statement");
        };
    }

    private Statement callOrAssignment(int start) throws InvalidLuaException {
        Expression first = suffixed();
        if (first instanceof Call call) {
            return node(start, new CallStatement(call));
        }
        List<Expression> targets = new ArrayList<>(List.of(first));
        while (take(",")) {
            targets.add(suffixed());
            if (targets.size() - 1 > MAX_DEPTH - depth) {
                throw errors.at(first, "This assignment has more targets than Lua allows. Split it.");
            }
        }
        if (!lexer.is("=")) {
            throw errors.notAStatement(first);
        }
        for (Expression target : targets) {
            if (!(target instanceof Name) && !(target instanceof Index)) {
                throw errors.at(target, "Nothing can be assigned to this. Name a variable or a field.");
            }
        }
        lexer.advance();
        return node(start, new Assignment(targets, list()));
    }

    private Statement local(int start) throws InvalidLuaException {
        if (take("function")) {
            Name name = name();
            Variable variable = scopes.declare(name);
            Expression function = function(start, false);
            variable.initializer = function;
            return node(start, new Local(List.of(name), List.of(function)));
        }
        List<Name> names = declarations();
        List<Expression> values = take("=") ? list() : List.of();
        for (int i = 0; i < names.size(); i++) {
            scopes.declare(names.get(i)).initializer = i < values.size() ? values.get(i) : null;
        }
        return node(start, new Local(names, values));
    }

    private Statement conditional(int start) throws InvalidLuaException {
        List<Branch> branches = new ArrayList<>();
        do {
            Expression condition = expression();
            expect("then");
            branches.add(new Branch(condition, block()));
        } while (take("elseif"));
        Block otherwise = take("else") ? block() : null;
        close("end", "if", start);
        return node(start, new If(branches, otherwise));
    }

    private Statement forLoop(int start) throws InvalidLuaException {
        List<Name> names = declarations();
        boolean numeric = names.size() == 1 && take("=");
        if (!numeric) {
            expect("in");
        }
        int header = lexer.start;
        List<Expression> values = list();
        if (numeric && (values.size() < 2 || values.size() > 3)) {
            String message = "A counting loop takes a start, a limit and maybe a step: for i = 1, 10 do.";
            throw errors.source().syntaxError(header, lexer.previousEnd, message);
        }
        expect("do");
        int mark = scopes.enterBlock();
        for (int i = 0; i < HIDDEN_LOOP_VARIABLES; i++) {
            scopes.declare("", names.get(0).start(), names.get(names.size() - 1).end());
        }
        for (Name name : names) {
            scopes.declare(name);
        }
        Block body = blockUntilEnd("for", start);
        scopes.leaveBlock(mark);
        return node(start, numeric ? new NumericFor(names, values, body) : new For(names, values, body));
    }

    private Statement whileLoop(int start) throws InvalidLuaException {
        Expression condition = expression();
        expect("do");
        return node(start, new While(condition, blockUntilEnd("while", start)));
    }

    private Statement repeatLoop(int start) throws InvalidLuaException {
        int mark = scopes.enterBlock();
        Block body = statements();
        close("until", "repeat", start);
        Expression condition = expression();
        scopes.leaveBlock(mark);
        return node(start, new Repeat(condition, body));
    }

    private Statement functionStatement(int start) throws InvalidLuaException {
        Expression target = variable();
        while (take(".")) {
            target = member(target);
        }
        boolean method = take(":");
        if (method) {
            target = member(target);
        }
        return node(start, new Assignment(List.of(target), List.of(function(start, method))));
    }

    private Block blockUntilEnd(String opening, int start) throws InvalidLuaException {
        Block block = block();
        close("end", opening, start);
        return block;
    }

    private Expression function(int start, boolean method) throws InvalidLuaException {
        scopes.enterFunction();
        int opening = lexer.start;
        expect("(");
        if (method) {
            scopes.declare("self", opening, opening + 1);
        }
        List<Name> parameters = new ArrayList<>();
        if (!lexer.is(")")) {
            do {
                if (take("...")) {
                    scopes.function().vararg = true;
                    // Like Lua 5.0, Lua 5.1 gives a vararg function a hidden local named arg.
                    scopes.declare("arg", opening, opening + 1);
                    break;
                }
                Name parameter = name();
                scopes.declare(parameter);
                parameters.add(parameter);
            } while (take(","));
        }
        close(")", "(", opening);
        Block body = statements();
        close("end", "function", start);
        scopes.leaveFunction();
        FunctionLiteral function = node(start, new FunctionLiteral(method, parameters, body));
        body.owner.function = function;
        return function;
    }

    private List<Name> declarations() throws InvalidLuaException {
        List<Name> names = new ArrayList<>();
        do {
            names.add(name());
        } while (take(","));
        return names;
    }

    /** Parses expressions with commas between them. */
    private List<Expression> list() throws InvalidLuaException {
        List<Expression> values = new ArrayList<>();
        do {
            values.add(scopes.hold(expression()));
        } while (take(","));
        scopes.release(values.size());
        return values;
    }

    private Expression expression() throws InvalidLuaException {
        return expression(0);
    }

    private Expression expression(int priority) throws InvalidLuaException {
        descend();
        int start = lexer.start;
        Operator unary = Operator.of(lexer.token, true);
        Expression left;
        if (unary != null) {
            lexer.advance();
            left = node(start, new Unary(unary, expression(unary.right)));
        } else {
            left = operand();
        }
        Operator binary;
        while ((binary = Operator.of(lexer.token, false)) != null && binary.left > priority) {
            lexer.advance();
            left = node(start, new Binary(binary, left, expression(binary.right)));
        }
        depth--;
        return left;
    }

    private Expression operand() throws InvalidLuaException {
        return switch (lexer.token) {
            case Lexer.STRING -> leaf(new StringLiteral(lexer.text));
            case Lexer.NUMBER -> leaf(new NumberLiteral(lexer.number()));
            case "nil" -> leaf(new NilLiteral());
            case "true", "false" -> leaf(new BooleanLiteral(lexer.is("true")));
            case "..." -> {
                if (!scopes.function().vararg) {
                    throw errors.here("This function takes no '...'. Add it to the parameters.");
                }
                yield leaf(new Vararg());
            }
            case "{" -> table();
            case "function" -> function(skip(), false);
            default -> suffixed();
        };
    }

    private Expression table() throws InvalidLuaException {
        int start = skip();
        List<LuaNode> items = new ArrayList<>();
        while (!lexer.is("}")) {
            items.add(item());
            if (!take(",") && !take(";")) {
                break;
            }
        }
        close("}", "{", start);
        return node(start, new TableConstructor(items));
    }

    private LuaNode item() throws InvalidLuaException {
        int start = lexer.start;
        Expression key;
        if (lexer.is("[")) {
            key = bracketed("[", "]");
        } else if (lexer.is(Lexer.NAME) && lexer.isFollowedByAssign()) {
            key = key();
        } else {
            lookedPast = lexer.is(Lexer.NAME) ? lexer.position : -1;
            return expression();
        }
        expect("=");
        return node(start, new Field(key, expression()));
    }

    private Expression suffixed() throws InvalidLuaException {
        Expression node = prefix();
        while (true) {
            if (take(".")) {
                node = member(node);
            } else if (lexer.is("[")) {
                node = node(node.start(), new Index(node, bracketed("[", "]")));
            } else if (take(":")) {
                node = node(node.start(), new MethodCall(node, identifier(), arguments(node)));
            } else if (lexer.is("(") || lexer.is("{") || lexer.is(Lexer.STRING)) {
                node = node(node.start(), new FunctionCall(node, arguments(node)));
            } else {
                return node;
            }
        }
    }

    private Expression prefix() throws InvalidLuaException {
        if (lexer.is("(")) {
            return node(lexer.start, new Parentheses(bracketed("(", ")")));
        }
        if (!lexer.is(Lexer.NAME)) {
            throw errors.expected("a value");
        }
        return variable();
    }

    private List<Expression> arguments(Expression callee) throws InvalidLuaException {
        List<Expression> arguments;
        scopes.hold(callee);
        int opening = lexer.start;
        if (lexer.is(Lexer.STRING) || lexer.is("{")) {
            arguments = List.of(operand());
        } else {
            if (lexer.is("(") && lexer.startsLine() && lexer.previousEnd != lookedPast) {
                throw errors.here("Lua 5.1 cannot tell whether this is a call or a new statement."
                        + " Move it to the line before, or end that line with ';'.");
            }
            expect("(");
            arguments = lexer.is(")") ? List.of() : list();
            close(")", "(", opening);
        }
        scopes.release(1);
        return arguments;
    }

    private Expression member(Expression table) throws InvalidLuaException {
        return node(table.start(), new Index(table, key()));
    }

    private Expression bracketed(String opening, String closing) throws InvalidLuaException {
        int start = skip();
        Expression inner = expression();
        close(closing, opening, start);
        return inner;
    }

    private Expression variable() throws InvalidLuaException {
        Name name = name();
        name.local = scopes.find(name);
        if (name.variable() == null) {
            globals.add(name.text(), name);
        }
        return name;
    }

    private Name name() throws InvalidLuaException {
        return node(lexer.start, new Name(identifier()));
    }

    /** A name that stands for a string, as after a dot. */
    private StringLiteral key() throws InvalidLuaException {
        return node(lexer.start, new StringLiteral(identifier()));
    }

    private String identifier() throws InvalidLuaException {
        if (!lexer.is(Lexer.NAME)) {
            throw errors.notAName();
        }
        String name = lexer.text;
        lexer.advance();
        return name;
    }

    /** Takes the current token, and returns its offset. */
    private int skip() throws InvalidLuaException {
        int start = lexer.start;
        lexer.advance();
        return start;
    }

    /** Takes one token as a node. */
    private <T extends LuaNode> T leaf(T node) throws InvalidLuaException {
        return node(skip(), node);
    }

    /** Adds a node that ends with the last token taken. */
    private <T extends LuaNode> T node(int start, T node) {
        node.place(nodes.size(), start, lexer.previousEnd, scopes.function().body);
        nodes.add(node);
        return node;
    }

    private boolean take(String token) throws InvalidLuaException {
        if (!lexer.is(token)) {
            return false;
        }
        lexer.advance();
        return true;
    }

    private void expect(String token) throws InvalidLuaException {
        if (!take(token)) {
            throw errors.expected("'" + token + "'");
        }
    }

    private void close(String closing, String opening, int start) throws InvalidLuaException {
        if (!take(closing)) {
            throw errors.unclosed(closing, opening, start);
        }
    }

    private void descend() throws InvalidLuaException {
        scopes.nearLimits |= depth > MAX_DEPTH / 4;
        if (++depth > MAX_DEPTH) {
            throw errors.here("Lua allows 200 levels of nesting, and each '..' is one. Split this up.");
        }
    }
}
