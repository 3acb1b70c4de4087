package io.github.redisscripts.program;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.redisscripts.contract.ResultLayout;
import io.github.redisscripts.contract.ResultLayout.Case;
import io.github.redisscripts.contract.ResultLayout.Component;
import io.github.redisscripts.contract.ResultLayout.Part;
import io.github.redisscripts.contract.ResultLayout.RecordLayout;
import io.github.redisscripts.contract.StatusCodes;
import io.github.redisscripts.lua.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.util.PropertyPlaceholderHelper;

/**
 * The Lua that keeps what Redis would drop from a reply, where the result type takes it. A number becomes text, and a
 * table with names becomes the array that its record or map is read from.
 *
 * <p>In Lua, a part is 0 if it is left alone, 'DOUBLE' or 'DECIMAL' for a number, or an index in {@code records}. Or it
 * is a table, which lists the parts of an array's elements and starts again when they run out. That of a record has
 * their positions by name in {@code at}. An array for a {@code plain} part needs no change.
 */
final class ReplyConversion {

    private static final String LUA = """
            local records = {${RECORDS}}
            local function convert(value, part)
              local kind = type(value)
              if kind == 'number' then
                if part == 'DOUBLE' then return string.format('%.17g', value) end
                -- A decimal that Lua has rounded stays an integer, which is refused.
                local rounded = ${EXACT} and (value > 2^53 or value < -2^53)
                return part == 'DECIMAL' and not rounded and __text(value) .. '' or value
              end
              part = records[part] or part
              if kind ~= 'table' or type(part) ~= 'table' or type(value.err) == 'string' then return value end
              local at, array, size = part.at, {}, 0
              if part.map then
                local first = rawget(value, 1)
                for key in next, value do
                  size = size + 1
                  if first ~= nil and value[size] == nil or first == nil and type(key) ~= 'string' then
                    return {err = 'ERR A table for a Map is an array of pairs, or has only strings as keys. Use tostring(key).'}
                  end
                end
                size = 0
              end
              if part.plain and rawget(value, 1) ~= nil then return value end
              while rawget(value, size + 1) ~= nil do size = size + 1 end
              if size > 0 then
                if part.flat and value[1] and type(value[1]) ~= 'table' then part = records[part[1]] end
                for i = 1, size do
                  local position = (i - 1) % #part + 1
                  if part.fields then position = (size - i) % 2 == 0 and at[value[i - 1]] end
                  array[i] = convert(value[i], part[position])
                end
                return array
              end
              if not (at or part.map) or type((next(value))) ~= 'string' or (at and not at.ok and type(value.ok) == 'string') then return value end
              -- The form in which RESP3 has a map.
              if type(value.map) == 'table' and next(value, next(value)) == nil and not (at and at.map) then value = value.map end
              if at and not part.fields then
                for name, i in next, at do
                  local field = value[name]
                  if field == nil and part.defaults and part.defaults[name] then field = ${DEFAULT} end
                  array[i] = field ~= cjson.null and convert(field, part[i]) or ${GAP}
                end
                return array
              end
              for name, field in next, value do
                array[size + 1] = at and name or convert(name, part[1])
                array[size + 2], size = field ~= cjson.null and convert(field, part[not at and 2 or at[name]]) or ${GAP}, size + 2
              end
              return array
            end
            local part, isTable = ${VALUE}, type(reply) == 'table'
            if ${TUPLES} and isTable and reply[1] ~= nil then
              local code = reply[1]
              reply = convert(reply, ${CASES}{0, part})
            else
              local code = not isTable and reply or isTable and type(reply.ok) == 'string' and next(reply, next(reply)) == nil and reply.ok
              if not (${IS_CODE}) then reply = convert(reply, part) end
              if ${TUPLES} and isTable and reply[1] ~= nil then reply = {0, reply} end
            end
            """;

    private final ResultLayout layout;

    private ReplyConversion(ResultLayout layout) {
        this.layout = layout;
    }

    /** Lua that converts {@code reply}. Empty if nothing changes. A decimal needs {@link NumberPrelude#TEXT}. */
    static String of(ResultLayout layout, boolean exactNumbers, String gap) {
        if (!layout.value().converts() && !(layout.tuples() && layout.convertsPayloads())) {
            return "";
        }
        ReplyConversion lua = new ReplyConversion(layout);
        Map<String, Object> values = Map.of(
                "RECORDS", layout.records().stream().map(lua::record).collect(joining(", ")),
                "VALUE", lua.part(layout.value()),
                "CASES", layout.cases().stream().map(lua::choice).collect(joining()),
                "IS_CODE", isAmong(layout.bareCodes()),
                "TUPLES", layout.tuples(),
                "EXACT", exactNumbers,
                "DEFAULT", Bytes.quoted(ResultLayout.DEFAULT),
                "GAP", gap);
        String conversion = new PropertyPlaceholderHelper("${", "}")
                .replacePlaceholders(LUA, name -> String.valueOf(values.get(name)));
        // Fast path for the usual record, which comes as an array of strings and integers.
        RecordLayout record = layout.recordOf(layout.value());
        return record != null && isPlain(record) && !layout.tuples()
                ? "if type(reply) == 'table' and reply[1] == nil then " + conversion + "end\n"
                : conversion;
    }

    private static boolean isPlain(RecordLayout record) {
        return record.components().stream()
                .noneMatch(component -> component.part().converts());
    }

    private String part(Part part) {
        if (!part.converts()) {
            return "0";
        }
        if (part instanceof ResultLayout.Single number) {
            return "'" + number.precision() + "'";
        }
        if (part instanceof ResultLayout.Elements list) {
            return "{" + part(list.element()) + (layout.pairOf(list) != null ? ", flat = true}" : "}");
        }
        return part instanceof ResultLayout.Entries map
                ? "{" + part(map.key()) + ", " + part(map.value()) + ", map = true, plain = "
                        + !(map.key().converts() || map.value().converts()) + "}"
                : Integer.toString(((ResultLayout.RecordAt) part).index() + 1);
    }

    private String record(RecordLayout record) {
        List<String> positions = new ArrayList<>();
        List<String> defaults = new ArrayList<>();
        for (Component component : record.components()) {
            String key = "[" + Bytes.quoted(component.name()) + "] = ";
            positions.add(key + (positions.size() + 1));
            if (component.hasDefault()) {
                defaults.add(key + true);
            }
        }
        return "{" + parts(record) + "at = {" + String.join(", ", positions) + "}"
                + (record.fields() ? ", fields = true" : "") + (isPlain(record) ? ", plain = true" : "")
                + (defaults.isEmpty() ? "" : ", defaults = {" + String.join(", ", defaults) + "}") + "}";
    }

    private String parts(RecordLayout record) {
        return record.components().stream()
                .map(component -> part(component.part()) + ", ")
                .collect(joining());
    }

    /** The part of a tuple with one of these codes, and then {@code or}. */
    private String choice(Case status) {
        RecordLayout payload = requireNonNull(layout.recordOf(status.payload()));
        String record = part(status.payload());
        String tuple = !layout.converts(status)
                ? "0"
                : payload.fields()
                        ? "(reply[3] == nil and {0, " + record + "} or " + record + ")"
                        : "{0, " + parts(payload) + "}";
        return "(" + isAmong(status.codes()) + ") and " + tuple + " or ";
    }

    private static String isAmong(StatusCodes codes) {
        List<String> tests = new ArrayList<>();
        for (StatusCodes.Range range : codes.ranges()) {
            tests.add(
                    range.from() == range.to()
                            ? "code == " + range.from()
                            : "type(code) == 'number' and code % 1 == 0 and code >= " + range.from() + " and code <= "
                                    + range.to());
        }
        codes.texts().forEach(text -> tests.add("code == " + Bytes.quoted(text)));
        return tests.isEmpty() ? "false" : String.join(" or ", tests);
    }
}
