package io.github.redisscripts.lua;

/** The operators of Lua 5.1. A binary one has the name of its token. */
public enum Operator {
    OR,
    AND,
    EQUAL,
    UNEQUAL,
    LESS,
    AT_MOST,
    GREATER,
    AT_LEAST,
    CONCAT,
    PLUS,
    MINUS,
    TIMES,
    DIVIDE,
    MODULO,
    POWER,
    NEGATE,
    NOT,
    LENGTH
}
