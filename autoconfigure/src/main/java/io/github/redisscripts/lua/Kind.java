package io.github.redisscripts.lua;

/** What a {@link Node} is, and what its children are. */
public enum Kind {
    NIL,
    TRUE,
    FALSE,
    NUMBER,
    /** Its text is the value, one char for each byte. */
    STRING,
    VARARG,
    /** A variable that is read or assigned to. */
    NAME,
    /** The name of a new local, parameter or loop variable. */
    DECLARATION,
    /** Table, key. The key of {@code a.b} is a string. */
    INDEX,
    /** Function, arguments. As a statement, its parent is a block. */
    CALL,
    /** Object, arguments. Its text is the method's name. */
    METHOD_CALL,
    /** List of parameters, block. Its text is {@code self} if that is a hidden first parameter. */
    FUNCTION,
    /** Values and fields. */
    TABLE,
    /** Key, value. */
    FIELD,
    /** Left, right. Its text is the operator. */
    BINARY,
    /** Operand. Its text is the operator. */
    UNARY,
    /** The expression inside. */
    PARENTHESES,
    /** Names or expressions with commas between them. */
    LIST,
    /** Statements. */
    BLOCK,
    /** List of declarations, list of values. Also {@code local function}. */
    LOCAL,
    /** List of targets, list of values. Also {@code function name}, for which its text is {@code function}. */
    ASSIGNMENT,
    /** A condition and a block for each branch, then the block of {@code else} if there is one. */
    IF,
    /** Condition, block. */
    WHILE,
    /** Block, condition. */
    REPEAT,
    /** List of declarations, list of expressions, block. Its text is {@code =} or {@code in}. */
    FOR,
    /** Values. */
    RETURN,
    BREAK
}
