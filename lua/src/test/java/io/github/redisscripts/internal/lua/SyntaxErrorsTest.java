package io.github.redisscripts.internal.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("compiler")
class SyntaxErrorsTest {

    private static InvalidLuaException refusal(String code) {
        return catchThrowableOfType(InvalidLuaException.class, () -> Lua.parse(code));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            if a != b then end          | 1 | !        | Lua writes != as ~=.
            if a && b then end          | 1 | &        | as and, or and not
            if a = b then end           | 1 | =        | To compare, write ==.
            a += 1                      | 1 | +        | Write x = x + y.
            // note                     | 1 | /        | A comment starts with --
            return a // b               | 1 | /        | math.floor(a / b)
            return a & 1                | 1 | &        | bit.band
            goto done                   | 1 | goto     | has no goto
            return ARGV.end             | 1 | end      | Write ['end'] in place of .end.
            f('库存'，1)                 | 1 | ，        | the character U+FF0C
            a()¶if b then¶c()¶          | 2 | if       | This 'if' is never closed. Add its 'end'.
            f(a,¶b¶c()                  | 3 | c        | Expected ')' to close the '(' on line 1, found 'c'.
            a()¶end                     | 2 | end      | belongs to no open block
            return 1¶a()                | 2 | a        | the block to end after 'return'
            return 'a¶                  | 1 | 'a       | does not end on its line
            return 'a\\x00b'            | 1 | \\x      | the letter x. Write the byte in decimal
            return "\\u{e9}"            | 1 | \\u      | Write the character itself
            return 'a\\z  b'            | 1 | \\z      | Join the lines
            return a:match('\\d+')      | 1 | \\d      | a class starts with %
            ¶#!lua¶return 1             | 2 | #        | must be the first line
            `#!js¶return 1`             | 1 | #!js     | only #!lua
            `#!lua name=a¶return 1`     | 1 | #!lua name=a | Remove name=a.
            """)
    void theFaultIsMarkedAndExplained(String code, int line, String marked, String message) {
        InvalidLuaException refusal = refusal(code.replace('¶', '\n'));
        SourceLocation at = refusal.location();

        assertThat(refusal).hasMessageContaining(message);
        assertThat(refusal.rule()).isEqualTo("syntax");
        assertThat(at.line()).isEqualTo(line);
        assertThat(at.text().substring(at.column(), at.column() + at.length())).isEqualTo(marked);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(", "{", "-", "not ", "a..", "a[", "function() return "})
    void endlessNestingIsRefusedAtLuasLimit(String opening) {
        assertThat(refusal("return " + opening.replace("-", "- ").repeat(50_000)))
                .hasMessageContaining("200 levels");
    }
}
