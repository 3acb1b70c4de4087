package io.github.redisscripts.internal.program;

import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Formats;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A function of Lua's library that makes text of a number that it is given. */
enum TextFunction {
    TOSTRING("_G", 1),
    BYTE("string", 1),
    LEN("string", 1),
    LOWER("string", 1),
    UPPER("string", 1),
    REP("string", 1),
    REVERSE("string", 1),
    SUB("string", 1),
    FIND("string", 2),
    MATCH("string", 2),
    GMATCH("string", 2),
    GSUB("string", 3),
    DECODE("cjson", 1),
    SHA1HEX("redis", 1),
    FORMAT("string", 0),
    PACK("struct", 0),
    CONCAT("table", 0),
    ENCODE("cjson", 0);

    final String library;
    final String member = name().toLowerCase(Locale.ROOT);

    /** How many of its first arguments are strings; 0 if a format says which are, or if it looks into tables. */
    final int texts;

    TextFunction(String library, int texts) {
        this.library = library;
        this.texts = texts;
    }

    boolean isInLibrary(Expression table) {
        return table.origin().isGlobal(library)
                || (this == SHA1HEX && table.origin().isGlobal("server"));
    }

    /** Such as {@code string.format}. */
    String path() {
        return library + "." + member;
    }

    boolean hasOneResult() {
        return !EnumSet.of(BYTE, FIND, MATCH, GSUB).contains(this);
    }

    /** For each of these arguments, whether the function takes it as a string. Null if only the run can tell. */
    @Nullable List<Boolean> takesText(List<Expression> arguments) {
        if (texts > 0) {
            return Collections.nCopies(texts, true);
        }
        String format = arguments.isEmpty() ? null : arguments.get(0).string();
        if (format == null || this == CONCAT || this == ENCODE) {
            return null;
        }
        List<Boolean> values = this == FORMAT ? Formats.takesText(format) : Formats.packsText(format);
        return Stream.concat(Stream.of(false), values.stream()).toList();
    }
}
