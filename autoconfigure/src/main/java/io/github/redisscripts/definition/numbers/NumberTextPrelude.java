package io.github.redisscripts.definition.numbers;

import static java.util.stream.Collectors.joining;

import io.github.redisscripts.lua.Destinations;
import io.github.redisscripts.lua.Edits;
import io.github.redisscripts.lua.Node;
import java.util.List;

/**
 * The Lua that writes numbers for a rewritten script, and the edits that call it.
 *
 * <p>Integers up to 2^53, and fractions that the caller sent, are always exact. A computed fraction is another matter,
 * because Lua's 14 digits hide rounding noise and working scripts depend on that: 0.1 + 0.2 is stored as 0.3.
 */
final class NumberTextPrelude {

    /**
     * How a computed fraction is written. Each constant holds the arguments {@code digits} and {@code strict} of the
     * Lua functions below.
     */
    enum Precision {
        /** As Lua does. */
        DEFAULT("14, false"),

        /**
         * Adds a 15th digit if its decimal place is one that the caller's own numbers have, or is at most the second.
         */
        STORED_DECIMAL("15, false"),

        /** Like {@link #STORED_DECIMAL}, and also adds a 15th digit that is unlikely to be rounding noise. */
        RETURNED_DECIMAL("15, true"),

        /** With every digit, for a number that was read from Redis and not changed. */
        RETURNED_UNCHANGED("17, true"),

        /** With every digit. Unlike the other returned forms, it allows 2^53 and more, where integers are rounded. */
        RETURNED_DOUBLE("17, false");

        private final String arguments;

        Precision(String arguments) {
            this.arguments = arguments;
        }
    }

    private static final String WRITE = """
            local function write(x, digits, strict)
              local size, text = math.abs(x), tostring(x)
              if size <= 2^53 and x % 1 == 0 then return string.format('%.0f', x) end
              if not (size < math.huge) or tonumber(text) == x then return text end
              local sent, decimals = callers()
              if sent[size] then digits = 17
              elseif digits == 15 and size < 10^(14 - decimals) then
                local close = math.abs(string.format('%.15g', x) - x) <= size * 2^-52
                if not (strict and close) or string.find(string.format('%.13e', x), '0e') then return text end
              end
              for count = 15, digits do
                text = string.format('%.' .. count .. 'g', x)
                if tonumber(text) == x then break end
              end
              return text
            end
            """;

    /**
     * Converts a number to text, and passes other values unchanged. A {@code site} numbers a place whose text is both
     * stored and returned. The function then gives the text to store, and remembers the text to return.
     */
    private static final String TEXT = """
            function __exact.text(x, digits, strict, site, stored)
              if type(x) ~= 'number' then return x end
              if strict and math.abs(x) >= 2^53 and math.abs(x) < math.huge then
                error('the text of a number of 2^53 or more in size would be wrong, because Lua has rounded it.
                  Keep it as a string throughout: read a counter back with GET or HGET.', 2)
              end
              if not site then return write(x, digits, strict) end
              local text = write(x, stored)
              __exact[site .. ' ' .. text] = write(x, digits, strict)
              return text
            end
            """;

    /**
     * Replaces a site's stored text in the reply with the text to return. The positions lead to it, and 0 means every
     * position.
     */
    private static final String REPLY = """
            function __exact.reply(value, site, position, ...)
              if not position then return type(value) == 'string' and __exact[site .. ' ' .. value] or value end
              if type(value) == 'table' then
                for i = math.max(position, 1), position == 0 and #value or position do
                  value[i] = __exact.reply(value[i], site, ...)
                end
              end
              return value
            end
            """;

    private static final String NO_FRACTIONS = "local function callers() return {}, 2 end ";

    /**
     * Finds the long numbers that the caller sent, and the most decimals that an argument has. It copies {@code ARGV}
     * first, since the script may change it. It searches inside each argument, which may be JSON, and does so only when
     * a fraction would lose digits.
     */
    private static final String FRACTIONS = """
            local given, sent, decimals = {}, nil, 2
            for i = 1, #ARGV do given[i] = ARGV[i] end
            local function callers()
              if sent then return sent, decimals end
              sent = {}
              for i = 1, #given do
                decimals = math.max(decimals, #(string.match(given[i], '^%-?%d+%.(%d*[1-9])') or ''))
                for numeral in string.gmatch(given[i], '%d[%d.]*[eE]?[-+]?%d*') do
                  if #numeral > 14 then sent[tonumber(numeral) or 0] = true end
                end
              end
              return sent, decimals
            end
            """;

    private final Edits edits;
    private int sites;

    NumberTextPrelude(Edits edits) {
        this.edits = edits;
    }

    void write(Node operand, Precision precision) {
        call("text", operand, precision.arguments);
    }

    /** For a text that is both stored and returned: the script gets the one precision, and its reply the other. */
    void write(Node operand, Precision stored, Precision returned, List<Destinations.Place> replies) {
        int site = ++sites;
        call("text", operand, returned.arguments + ", " + site + ", " + stored.arguments);
        for (Destinations.Place reply : replies) {
            String path = reply.path().stream().map(position -> ", " + position).collect(joining());
            call("reply", reply.expression(), site + path);
        }
    }

    /** Adds the functions that the edits so far call. */
    void define(boolean callerSendsFractions) {
        String functions = (callerSendsFractions ? FRACTIONS : NO_FRACTIONS) + WRITE + TEXT + (sites > 0 ? REPLY : "");
        edits.prepend("local __exact = {} do " + functions.replaceAll("\n *", " ") + "end;");
    }

    // The space is for a keyword that touches the expression, as in return(n) .. ''.
    private void call(String function, Node value, String arguments) {
        edits.wrap(value, " __exact." + function + "(", ", " + arguments + ")");
    }
}
