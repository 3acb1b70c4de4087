package io.github.redisscripts.definition.numbers;

/**
 * How many digits a rewritten script writes for a computed fraction. At every precision, integers up to 2^53 and the
 * fractions that the caller sent are exact.
 *
 * <p>Lua's own 14 digits hide rounding noise, and working scripts depend on that: 0.1 + 0.2 is stored as 0.3. So text
 * that may be stored gets more digits only where the number is large enough for 14 to cut into its decimals.
 */
enum Precision {
    /** Lua's own. */
    DEFAULT("14"),

    /** For text that may be stored, in a method that computes with a {@code BigDecimal}. */
    STORED_DECIMAL("15, 1e6"),

    /** For text that is returned as a {@code double}, and may be stored too. */
    STORED_DOUBLE("17, 1e6"),

    /** For text that is returned as any other type, and may be stored too. */
    RETURNED("15, 1e6, true"),

    /** For text that is only returned, as a {@code BigDecimal}. */
    RETURNED_DECIMAL("15, 0, true"),

    /** For text that is only returned, of a number that was read from Redis and not changed. */
    RETURNED_UNCHANGED("17, nil, true"),

    /** For text that is only returned, as a {@code double}. */
    RETURNED_DOUBLE("17");

    private static final String FUNCTION = "__exact_text";

    /**
     * Takes the number; the most digits; the size below which it keeps to 14 digits, or nil if noise is to be written
     * too; and whether an integer that Lua may have rounded is an error. Other values pass unchanged.
     */
    private static final String DEFINITION = """
            local %1$s do %2$s
            function %1$s(x, digits, least, strict)
              if type(x) ~= 'number' then return x end
              local size = math.abs(x)
              if size < 2^53 and x %% 1 == 0 then return string.format('%%.0f', x) end
              local text = tostring(x)
              if not (size < math.huge) then return text end
              if strict and size >= 2^53 then
                error('the text of a number of 2^53 or more in size would be wrong, because Lua has rounded it.
                  Keep it as a string throughout: read a counter back with GET or HGET.', 2)
              end
              if size == 2^53 then return string.format('%%.0f', x) end
              local lost = math.abs(text - x)
              if lost == 0 then return text end
              if sent(size) then digits = 17
              elseif least and (size < least or lost < size * 2^-51
                or string.find(string.format('%%#.14g', x), '000000$')) then return text
              end
              for count = 15, digits do
                text = string.format('%%.' .. count .. 'g', x)
                if tonumber(text) == x then break end
              end
              return text
            end end;""";

    private static final String NO_SENT_FRACTIONS = "local function sent() return false end";

    /**
     * Copies {@code ARGV}, which the script may change. It looks inside the arguments, since one may be JSON, but only
     * when a fraction would lose digits.
     */
    private static final String SENT_FRACTIONS = """
            local given, fractions = {}
            for i = 1, #ARGV do given[i] = ARGV[i] end
            local function sent(size)
              if not fractions then
                fractions = {}
                for i = 1, #given do
                  for numeral in string.gmatch(given[i], '%d[%d.]*[eE]?[-+]?%d*') do
                    if #numeral > 14 then fractions[tonumber(numeral) or 0] = true end
                  end
                end
              end
              return fractions[size]
            end""";

    private final String arguments;

    Precision(String arguments) {
        this.arguments = arguments;
    }

    /** The one line of Lua that defines what {@link #before} calls. */
    static String prelude(boolean callerSendsFractions) {
        return DEFINITION
                .formatted(FUNCTION, callerSendsFractions ? SENT_FRACTIONS : NO_SENT_FRACTIONS)
                .replaceAll("\n *", " ");
    }

    /** It starts with a space, since a keyword may touch the expression: {@code return(n) .. ''}. */
    String before() {
        return " " + FUNCTION + "(";
    }

    String after() {
        return ", " + arguments + ")";
    }
}
