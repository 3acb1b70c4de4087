package io.github.redisscripts.program;

import static java.util.stream.Collectors.joining;

import io.github.redisscripts.contract.MethodContract;
import java.util.Map;
import java.util.Set;

/** The Lua that writes numbers by the rule of docs/numbers.md. {@link NumberText} makes a script call it. */
final class NumberPrelude {

    /** Gives the text of a number that Lua would cut short, and any other value as it is. It is one line. */
    static final String TEXT = """
            local function __text(x)
              if type(x) ~= 'number' or (x < 1e12 and x > -1e12) then return x end
              if x < 1e14 and x > -1e14 then return x % 1 == 0 and x or string.format('%.15g', x) end
              return x <= 2^53 and x >= -2^53 and string.format('%.0f', x) or x
            end;
            """.replaceAll("\n *", " ");

    /**
     * {@code __writer} gives what replaces a function, or the receiver of {@code :format}. {@code call} raises an error
     * as the original would have, on the script's line.
     */
    private static final String WRITER = """
            local writers = {}
            function __writer(value, receives)
              if not receives then return writers[value] or value end
              return type(value) == 'string' and {format = writers[string.format], [writers] = value} or value
            end
            local function call(name, ...)
              local ran, result = pcall(...)
              if not ran then error(string.gsub(result, "to '%?'", "to '" .. name .. "'"), 3) end
              return result
            end
            """;

    private static final Map<String, String> WRITERS = Map.of(
            "tostring", """
            writers[tostring] = function(value) return tostring(__text(value)) end
            """,
            "format", """
            writers[string.format] = function(format, ...)
              format = type(format) == 'table' and rawget(format, writers) or format
              local values, at = {...}, 0
              for letter in string.gmatch(type(format) == 'string' and format or '', '%%[-+ #0-9.]*(.)') do
                if letter ~= '%' then at = at + 1 end
                if letter == 's' or letter == 'q' then values[at] = __text(values[at]) end
              end
              return (call('format', string.format, format, unpack(values, 1, select('#', ...))))
            end
            """,
            "concat", """
            writers[table.concat] = function(list, separator, first, last)
              separator = __text(separator)
              local type, joined = type, call('concat', table.concat, list, separator, first, last)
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
            """,
            // cjson goes first, so the table has no cycle. It also decides what is an array, and writes all the rest.
            "encode", """
            local function largestCut(values)
              local type, largest = type, 0
              for key, value in next, values do
                local kind = type(value)
                if kind == 'table' then
                  largest = math.max(largest, largestCut(value))
                elseif kind == 'number' and (value >= 1e12 or value <= -1e12) and (value % 1 ~= 0 or math.abs(value) >= 1e14) then
                  largest = math.max(largest, math.abs(value))
                end
                if type(key) == 'number' and (key >= 1e12 or key <= -1e12) then largest = math.max(largest, math.abs(key)) end
              end
              return largest
            end
            writers[cjson.encode] = function(...)
              local json, largest = call('encode', cjson.encode, ...), largestCut({...})
              if largest == 0 then return json end
              if largest > 2^53 then
                error('cjson.encode would write a number beyond 2^53, which Lua has rounded. Keep it a string in the JSON. %s', 2)
              end
              local function write(value)
                if type(value) == 'number' and __text(value) ~= value then return __text(value) end
                local own, parts = cjson.encode(value), {}
                if type(value) ~= 'table' or largestCut(value) == 0 then return own end
                if string.sub(own, 1, 1) == '[' then
                  for i = 1, table.maxn(value) do parts[i] = write(rawget(value, i)) end
                  return '[' .. table.concat(parts, ',') .. ']'
                end
                for key, element in next, value do
                  parts[#parts + 1] = (type(key) == 'number' and '"' .. write(key) .. '"' or write(key)) .. ':' .. write(element)
                end
                return '{' .. table.concat(parts, ',') .. '}'
              end
              return write((...))
            end
            """.replace("%s", MethodContract.ALLOW_ROUNDING));

    private NumberPrelude() {}

    /**
     * Defines {@code __writer} for these functions. It needs {@link #TEXT}, and goes after the script, so that an error
     * in it points at no line of the files.
     */
    static String writers(Set<String> names) {
        return names.stream().map(WRITERS::get).collect(joining("", WRITER, ""));
    }
}
