package io.github.redisscripts.internal.program;

import static java.util.stream.Collectors.joining;

import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.lua.LuaFragment;
import java.util.Set;

/** The Lua that writes numbers by the rule of docs/numbers.md. {@link NumberText} makes a script call it. */
final class NumberPrelude {

    /** Gives the text of a number that Lua would cut short, and any other value as it is. */
    static final String TEXT = """
            function __text(x)
              if type(x) ~= 'number' or (x < 1e12 and x > -1e12) then return x end
              if x < 1e14 and x > -1e14 then return x % 1 == 0 and x or string.format('%.15g', x) end
              return x <= 2^53 and x >= -2^53 and string.format('%.0f', x) or x
            end
            """;

    /** The same for the third argument of {@code gsub}, which may be a table or a function that gives numbers. */
    static final String REPLACEMENT = """
            function __replacement(with)
              if type(with) == 'table' then return function(capture) return __text(with[capture]) end end
              if type(with) == 'function' then return function(...) return __text((with(...))) end end
              return __text(with)
            end
            """;

    private static final String WRITER =
            LuaFragment.read(NumberPrelude.class, "writers.lua").code();

    private static final String FORMATTED = """
            writers[$FUNCTION] = function(format, ...)
              local values, at = {...}, 0
              for letter in string.gmatch(type(format) == 'string' and format or '', '$SPECIFIER') do
                if letter ~= '%' then at = at + 1 end
                if letter == 's' or letter == '$TEXT' then values[at] = __text(values[at]) end
              end
              return $FUNCTION(__text(format), unpack(values, 1, select('#', ...)))
            end
            """;

    private static final String CONCAT = """
            writers[table.concat] = function(list, separator, first, last)
              separator = __text(separator)
              local type, joined = type, table.concat(list, separator, first, last)
              first, last = first and math.floor(first) or 1, last and math.floor(last) or #list
              for i = first, last do
                if type(list[i]) == 'number' and __text(list[i]) ~= list[i] then
                  local texts = {}
                  for j = first, last do texts[j] = __text(list[j]) end
                  return table.concat(texts, separator, first, last)
                end
              end
              return joined
            end
            """;

    private static final String ENCODE = LuaFragment.read(NumberPrelude.class, "writer-json.lua")
            .with("ALLOW_ROUNDING", "'" + MethodContract.ALLOW_ROUNDING + "'")
            .code();

    private NumberPrelude() {}

    /** Defines {@code __writer} for these functions. It needs {@link #TEXT}, and for gsub {@link #REPLACEMENT}. */
    static String writers(Set<TextFunction> functions) {
        return functions.stream().map(NumberPrelude::writer).collect(joining("", WRITER, ""));
    }

    private static String writer(TextFunction function) {
        String lua = switch (function) {
            case FORMAT -> FORMATTED.replace("$SPECIFIER", "%%[-+ #0-9.]*(.)").replace("$TEXT", "q");
            case PACK -> FORMATTED.replace("$SPECIFIER", "[bBhHiIlLTfdcs]").replace("$TEXT", "c");
            case CONCAT -> CONCAT;
            case ENCODE -> ENCODE;
            case GSUB -> passing("a, b, c", "__text(a), __text(b), __replacement(c)");
            default -> function.texts == 1 ? passing("a", "__text(a)") : passing("a, b", "__text(a), __text(b)");
        };
        return lua.replace("$FUNCTION", function.library + "." + function.member);
    }

    private static String passing(String parameters, String arguments) {
        return "writers[$FUNCTION] = function(%s, ...) return $FUNCTION(%s, ...) end\n"
                .formatted(parameters, arguments);
    }
}
