package io.github.redisscripts.internal.lua;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * A comment such as {@code -- unchecked: always-true, unused}.
 *
 * @param start the offset of the comment
 * @param rules the ids as written
 * @param statement the statement that follows the comment; null if no statement follows, or if the comment shares its
 *     line with code
 */
public record UncheckedComment(
        int start, List<String> rules, @Nullable Statement statement) {
    /** A second {@code --} starts the reason. */
    private static final Pattern FORM = Pattern.compile("--+[ \t]*unchecked[ \t]*:(.*?)(?:--.*)?", Pattern.DOTALL);

    /** Reads the line comment at an offset. Null if it is any other comment. */
    static @Nullable UncheckedComment at(int start, Source source) {
        Matcher comment = FORM.matcher(source.code()).region(start, source.endOfLine(start));
        return comment.matches()
                ? new UncheckedComment(
                        start, List.of(StringUtils.tokenizeToStringArray(Bytes.toText(comment.group(1)), ", \t")), null)
                : null;
    }

    /** Attaches the comment to the next statement, if it has a line of its own and both are in the same file. */
    UncheckedComment before(Statement next, int offset, Source source) {
        return source.startsLine(start) && source.segmentAt(start).equals(source.segmentAt(offset))
                ? new UncheckedComment(start, rules, next)
                : this;
    }

    public boolean covers(String rule, LuaNode node) {
        return statement != null && statement.contains(node) && rules.contains(rule);
    }
}
