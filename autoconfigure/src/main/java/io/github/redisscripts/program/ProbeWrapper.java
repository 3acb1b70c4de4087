package io.github.redisscripts.program;

import io.github.redisscripts.lua.LuaScript;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The Lua that watches a script for a test. It gives the script a {@code redis} of its own, which records each command,
 * and sends a {@link ProbeReport} with the reply, so it stores nothing. It lies outside the receipt's wrapper, whose
 * commands and receipts it leaves alone.
 *
 * <p>A call brings the {@linkplain #clock clock} after the script's arguments. The reply is the report, and then the
 * reply that the call would have had. An error that the script raises holds the report as a note.
 */
public final class ProbeWrapper {

    private static final ErrorNotes NOTES = new ErrorNotes("probe");

    private static final String LUA = """
            local MAX_STEPS, MAX_STRING, ROOM, LEAST_ROOM = 1000, 500, 2000, 20
            local counts, steps, total, touched = {}, {}, 0, {}
            local function touch(keys) for _, key in ipairs(keys) do touched[key] = true end end
            touch(KEYS)
            function __probe.count(id) counts[id] = (counts[id] or 0) + 1 return true end
            function __probe.all(...) return ... end

            local function plain(value)
              if type(value) ~= 'table' then return value end
              if value.map or value.set then
                local list = {}
                for name, element in pairs(value.map or value.set) do
                  list[#list + 1] = name
                  if value.map then list[#list + 1] = element end
                end
                return list
              end
              return value.ok or value.big_number or value.verbatim_string and value.verbatim_string.string
                or value.double and string.format('%.17g', value.double) or value
            end
            -- Adds a value's words at once, since the script may change it. Returns the room that is left.
            local function describe(words, value, room)
              value = plain(value)
              if type(value) == 'table' and not value.err then
                words[#words + 1], room = 'a', room - LEAST_ROOM
                -- With RESP3 a list may have holes.
                local size = table.maxn(value)
                for i = 1, size do
                  if room <= 0 then words[#words + 1] = 's... (' .. size - i + 1 .. ' more)' break end
                  room = describe(words, value[i], room)
                end
                words[#words + 1] = 'z'
                return room
              end
              local word = value == true and 'i1' or type(value) == 'number' and string.format('i%.17g', value) or 'n'
              if type(value) == 'table' or type(value) == 'string' then
                local text = value.err or value
                word = (value.err and 'e' or 's') .. string.sub(text, 1, MAX_STRING)
                if #text > MAX_STRING then word = word .. '... (' .. #text .. ' bytes)' end
              end
              words[#words + 1] = word
              return room - math.max(#word, LEAST_ROOM)
            end
            local function record(line, reply, ...)
              local arguments = {...}
              for i = 1, select('#', ...) do
                local value = arguments[i]
                arguments[i] = type(value) == 'number' and string.format('%.17g', value) or tostring(value)
              end
              total = total + 1
              local words = {'i' .. total, 'i' .. line}
              describe(words, arguments, ROOM)
              describe(words, reply, ROOM)
              steps[total], steps[total - MAX_STEPS] = words, nil
            end
            local function report()
              local words = {'a'}
              for id, count in pairs(counts) do words[#words + 1] = 'i' .. id .. ' i' .. count end
              words[#words + 1] = 'z a'
              local function escape(byte) return string.format('%%%02x', string.byte(byte)) end
              for number = math.max(1, total - MAX_STEPS + 1), total do
                for _, word in ipairs(steps[number]) do words[#words + 1] = string.gsub(word, '[^0-9A-Za-z.:-]', escape) end
              end
              words[#words + 1] = 'z'
              for key in pairs(touched) do words[#words + 1] = 'k' .. string.gsub(key, '[^0-9A-Za-z.:-]', escape) end
              return table.concat(words, ' ')
            end

            -- The script's time as TIME gives it, and how many milliseconds that is ahead of Redis's.
            local function read(real, clock)
              local now = real.pcall('TIME')
              if now.err then return nil, 0 end
              local kind, seconds, micros = string.match(clock, '(.)(%d+) (%d+)')
              if kind == '+' then seconds, micros = seconds + now[1], micros + now[2] end
              seconds, micros = seconds + math.floor(micros / 1e6), micros % 1e6
              local ahead = (seconds - now[1]) * 1000 + math.floor(micros / 1000) - math.floor(now[2] / 1000)
              return {string.format('%.0f', seconds), string.format('%.0f', micros)}, ahead
            end

            -- Runs a command as a Redis would whose clock is the script's.
            local function atClock(real, clock, ...)
              local words, name = {...}, string.upper(tostring((...)))
              local first = name == 'SET' and 4 or name == 'GETEX' and 3
              local word, at = 1, string.match(name, '^P?EXPIREAT$') and 3
              for i = first or #words, #words - 1 do
                if string.match(string.upper(tostring(words[i])), '^[EP]XAT$') then word, at = i, i + 1 end
              end
              local time = at and tonumber(words[at])
              if time and time > 0 and time < 1e15 and time % 1 == 0 then
                local millis = string.match(words[word], '^[Pp]') and time or time * 1000
                words[word] = word == 1 and 'PEXPIREAT' or 'PXAT'
                words[at] = string.format('%.0f', math.max(1, millis - select(2, read(real, clock))))
                return real.pcall(unpack(words, 1, select('#', ...)))
              end
              local reply = real.pcall(...)
              if name == 'TIME' and not reply.err then return (read(real, clock)) end
              if string.match(name, '^P?EXPIRETIME$') and type(reply) == 'number' and reply > 0 then
                local millis = real.pcall('PEXPIRETIME', words[2]) + select(2, read(real, clock))
                return name == 'PEXPIRETIME' and millis or math.floor(millis / 1000 + 0.5)
              end
              return reply
            end

            local function caller() ${FIND_CALLER} return 0 end
            function __probe.watch(real, clock)
              local function command(...)
                local line, reply = caller(), nil
                if clock == '' then reply = real.pcall(...) else reply = atClock(real, clock, ...) end
                local failed = type(reply) == 'table' and reply.err
                if failed then
                  -- Redis 6.2 puts the calling line in some errors.
                  reply.err = string.gsub(reply.err, '^@user_script: %d+', '@user_script: ' .. line)
                elseif select('#', ...) > 1 then
                  touch(real.pcall('COMMAND', 'GETKEYS', ...))
                end
                record(line, reply, ...)
                return reply, failed
              end
              return setmetatable({
                pcall = function(...) return (command(...)) end,
                call = function(...)
                  local reply, failed = command(...)
                  -- Redis 7, the first to tell its version, raises the table. Redis 6.2 raises the text.
                  if failed then error(real.REDIS_VERSION and reply or reply.err, 0) end
                  return reply
                end,
                log = function(...)
                  record(caller(), nil, 'redis.log', ...)
                  real.log(...)
                end
              }, {__index = real, __newindex = real})
            end
            """;

    private ProbeWrapper() {}

    /** The argument that sets a script's clock: to a fixed time if there is one, and else this far ahead of Redis's. */
    public static String clock(@Nullable Instant fixed, Duration ahead) {
        if (fixed != null) {
            return "=" + fixed.getEpochSecond() + " " + fixed.getNano() / 1000;
        }
        return ahead.isZero() ? "" : "+" + ahead.toSeconds() + " " + ahead.toNanosPart() / 1000;
    }

    /** Takes a report out of an error's text. Returns the text without it. */
    public static String takeReport(String error, Consumer<String> reports) {
        ErrorNotes.Split split = NOTES.split(error);
        if (split.note() != null) {
            reports.accept(split.note());
        }
        return split.error();
    }

    /** The part inside all other wrappers, so that only the script's own commands are watched. */
    static Chunk watch(Chunk chunk, LuaScript script) {
        // Valkey also calls it server. On Redis, reading that name is an error.
        boolean usesServer = script.globals().containsKey("server");
        return chunk.startingWith("local redis = __probe.watch(redis, table.remove(ARGV)); "
                + (usesServer ? "local server = pcall(function() return server end) and redis or nil; " : ""));
    }

    /** The part outside all other wrappers. */
    static Chunk report(Chunk chunk, int lastLine) {
        String lua = LUA.replace("${FIND_CALLER}", CallStacks.forEachLine(lastLine, "return line"));
        return chunk.calledBy(lua + NOTES.run("local note = report()", "") + "return {report(), reply}")
                .startingWith("local __probe = {}; ");
    }
}
