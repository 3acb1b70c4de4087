package io.github.redisscripts.internal.lua;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A cursor over the tokens of a source. It accepts what the Lua 5.1 in Redis accepts, except escapes such as
 * {@code \x00}, which that Lua misreads. A keyword or a symbol is its own token, such as {@code "end"} or {@code "=="}.
 */
final class Lexer {

    static final String NAME = "<name>";
    static final String NUMBER = "<number>";
    static final String STRING = "<string>";
    static final String EOF = "<eof>";
    /** A character that means nothing in Lua. */
    static final String STRAY = "<stray>";

    private static final Set<String> KEYWORDS = Set.of(
            "and break do else elseif end false for function if in local nil not or repeat return then true until while"
                    .split(" ", -1));
    private static final Set<String> BLOCK_ENDS = Set.of("end", "else", "elseif", "until", EOF);
    private static final Pattern WORD = Pattern.compile("\\w++");
    private static final Pattern SYMBOL = Pattern.compile("[-+*/%^#(){}\\[\\];:,]|[=<>]=?|~=|\\.{1,3}");
    private static final Pattern LONG_BRACKET = Pattern.compile("\\[=*+\\[");
    // All the bytes of a stray character are taken, so that the report can show it.
    private static final Pattern CHARACTER = Pattern.compile("(?s)[\\x80-\\xFF][\\x80-\\xBF]*+|.");
    // Lua takes all of this as one token, and only then asks whether it is a numeral.
    private static final Pattern NUMERAL_TOKEN = Pattern.compile("[\\d.]++(?:[eE][+-]?)?\\w*+");
    // What C's strtod reads, which is how Lua converts a numeral.
    private static final Pattern NUMERAL =
            Pattern.compile("(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?|0[xX]\\p{XDigit}++(?:[pP]\\d++)?");
    private static final Pattern DIRECTIVE = Pattern.compile("---[ \t]*@include\\b");
    private static final String ESCAPES = "abfnrtv";
    private static final String ESCAPED = "\007\b\f\n\r\t\013";

    private final Source source;
    private final String code;

    /** The offsets of the comments that start with {@code --- @include} and have a line to themselves. */
    private final List<Integer> directives = new ArrayList<>();

    /** The {@code -- unchecked} comments. They are keyed by offset, since a lookahead reads a comment twice. */
    final NavigableMap<Integer, UncheckedComment> unchecked = new TreeMap<>();

    String token = EOF;
    /** A name, a numeral, or the value of a string. */
    String text = "";

    int start;
    int position;
    int previousEnd;

    Lexer(Source source, int from) throws InvalidLuaException {
        this.source = source;
        this.code = source.code();
        this.position = from;
        advance();
    }

    static List<Integer> includeDirectives(Source source, int from) throws InvalidLuaException {
        Lexer lexer = new Lexer(source, from);
        while (!lexer.is(EOF)) {
            lexer.advance();
        }
        return lexer.directives;
    }

    /** Gives a statement the comments between the token before it and its start. */
    void attachComments(int from, int to, Statement statement) {
        unchecked.subMap(from, to).replaceAll((offset, comment) -> comment.before(statement, to, source));
    }

    boolean is(String expected) {
        return token.equals(expected);
    }

    boolean isKeyword() {
        return KEYWORDS.contains(token);
    }

    boolean endsBlock() {
        return BLOCK_ENDS.contains(token);
    }

    double number() {
        // Java reads a hexadecimal numeral only if it has an exponent.
        String numeral = text.toLowerCase(Locale.ROOT);
        return Double.parseDouble(numeral.startsWith("0x") && !numeral.contains("p") ? numeral + "p0" : numeral);
    }

    boolean startsLine() {
        return code.substring(previousEnd, start).contains("\n");
    }

    /** Whether the token after this one is {@code =}. */
    boolean isFollowedByAssign() throws InvalidLuaException {
        int end = position;
        String name = text;
        skipBlanks();
        boolean assign = at(position) == '=' && at(position + 1) != '=';
        position = end;
        text = name;
        return assign;
    }

    void advance() throws InvalidLuaException {
        previousEnd = position;
        skipBlanks();
        start = position;
        int c = at(position);
        if (c < 0) {
            token = EOF;
        } else if (isLetter(c)) {
            take(WORD);
            token = KEYWORDS.contains(text) ? text : NAME;
        } else if (isDigit(c) || (c == '.' && isDigit(at(position + 1)))) {
            token = numeral();
        } else if (c == '"' || c == '\'') {
            token = quoted(c);
        } else if (c == '[' && (at(position + 1) == '[' || at(position + 1) == '=')) {
            token = longString();
        } else if (take(SYMBOL)) {
            token = text;
        } else {
            take(CHARACTER);
            token = STRAY;
        }
    }

    private void skipBlanks() throws InvalidLuaException {
        while (true) {
            int c = at(position);
            if (c == ' ' || (c >= '\t' && c <= '\r')) {
                position++;
            } else if (code.startsWith("--", position)) {
                skipComment();
            } else {
                return;
            }
        }
    }

    private void skipComment() throws InvalidLuaException {
        int opening = position;
        position += 2;
        if (take(LONG_BRACKET)) {
            untilClosingBracket(opening, "comment");
            return;
        }
        position = source.endOfLine(position);
        UncheckedComment comment = UncheckedComment.at(opening, source);
        if (comment != null) {
            unchecked.put(opening, comment);
        }
        if (DIRECTIVE.matcher(code).region(opening, position).lookingAt() && source.startsLine(opening)) {
            directives.add(opening);
        }
    }

    /** Returns the content of the long bracket that was just taken, and moves past its end. */
    private String untilClosingBracket(int opening, String what) throws InvalidLuaException {
        int content = position;
        String closing = text.replace('[', ']');
        int end = code.indexOf(closing, content);
        if (end < 0) {
            throw source.syntaxError(opening, content, "This " + what + " never ends. Close it with " + closing + ".");
        }
        // Debian's build of Redis accepts [[ inside [[...]] and others do not, so the server decides.
        position = end + closing.length();
        return code.substring(at(content) == '\n' ? content + 1 : content, end);
    }

    private String longString() throws InvalidLuaException {
        if (!take(LONG_BRACKET)) {
            throw source.syntaxError(start, start + 2, "A long string opens with [[ or [=[. Add the second bracket.");
        }
        text = untilClosingBracket(start, "string");
        return STRING;
    }

    private String quoted(int quote) throws InvalidLuaException {
        position++;
        StringBuilder value = new StringBuilder();
        for (int c = at(position); c != quote; c = at(position)) {
            if (c < 0 || c == '\n' || (c == '\\' && at(position + 1) < 0)) {
                throw source.syntaxError(
                        start, position, "This string does not end on its line. Close it with " + (char) quote + ".");
            }
            position++;
            value.append(c == '\\' ? escape() : (char) c);
        }
        position++;
        text = value.toString();
        return STRING;
    }

    private char escape() throws InvalidLuaException {
        int first = position;
        if (!isDigit(at(first))) {
            char c = (char) at(position++);
            int known = ESCAPES.indexOf(c);
            if (known < 0 && c != '_' && isLetter(c)) {
                throw source.syntaxError(
                        first - 1,
                        position,
                        "Lua 5.1, which Redis runs, has no escape \\" + c + ", and would read it as the letter " + c
                                + ". " + remedyForEscape(c));
            }
            return known < 0 ? c : ESCAPED.charAt(known);
        }
        int value = 0;
        while (position < first + 3 && isDigit(at(position))) {
            value = value * 10 + at(position++) - '0';
        }
        if (value > 255) {
            throw source.syntaxError(first - 1, position, "An escape is one byte, in decimal. Write \\255 at most.");
        }
        return (char) value;
    }

    private static String remedyForEscape(char letter) {
        return switch (letter) {
            case 'x' -> "Write the byte in decimal: \\255 for \\xFF.";
            case 'u' -> "Write the character itself, or its UTF-8 bytes in decimal: \\195\\169 for U+00E9.";
            case 'z' -> "Join the lines with '..'.";
            default -> "Write \\\\ for a backslash. In a pattern, a class starts with %, as in %d.";
        };
    }

    private String numeral() throws InvalidLuaException {
        take(NUMERAL_TOKEN);
        if (!NUMERAL.matcher(text).matches()) {
            throw source.syntaxError(
                    start, position, "This is not a number. Correct it, or put a space between it and what follows.");
        }
        return NUMBER;
    }

    /** If the pattern matches at the position, moves past the match and makes it the {@link #text}. */
    private boolean take(Pattern pattern) {
        Matcher matcher = pattern.matcher(code).region(position, code.length());
        boolean found = matcher.lookingAt();
        if (found) {
            text = matcher.group();
            position = matcher.end();
        }
        return found;
    }

    private int at(int offset) {
        return offset < code.length() ? code.charAt(offset) : -1;
    }

    private static boolean isLetter(int c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }
}
