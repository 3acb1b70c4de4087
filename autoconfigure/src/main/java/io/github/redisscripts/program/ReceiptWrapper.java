package io.github.redisscripts.program;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.PropertyPlaceholderHelper;

/**
 * The Lua that keeps a script's outcome in a receipt, and answers a repeat from it. The receipt is claimed before the script
 * starts, so nothing that goes wrong later can allow a second run.
 *
 * <p>A call brings the receipt's key as its last key, and a claim as its last argument. Both are removed before the script
 * sees them. A claim is the receipt's head. That of a retry starts with {@link #RUN} or {@link #CANCEL}, a time and a space.
 *
 * <p>A receipt is its head, and then its {@link Answer} and a value in MessagePack. That is stored data: see
 * docs/exactly-once.md before changing it. A repeat gets the stored head too, and judges whether it is the same request.
 *
 * @param keepMillis how long a receipt lasts
 * @param rewritesOnReplay whether a repeat writes the receipt again, to give {@code WAIT} something to wait for
 */
public record ReceiptWrapper(long keepMillis, boolean rewritesOnReplay) {

    /** The first byte of a receipt. The length of the rest of its head follows, in two bytes. */
    public static final byte FORMAT = '2';

    public static final byte FORMAT_ONE = '1';
    public static final int FORMAT_ONE_HEAD = 17;

    /** A retry that finds no receipt runs the script, if its time has not come yet. */
    public static final char RUN = 'r';

    /** A retry that finds no receipt leaves one that stops the script from ever running, if its time has not come yet. */
    public static final char CANCEL = 'c';

    /**
     * The first element of the wrapper's reply; the second is a value. For an answer from a receipt, the head comes before
     * the value. A reply that is no array is the script's own, from its
     * first run.
     */
    public enum Answer {
        REPLY(0),
        RAISED(1),
        /** The receipt holds the reply of the first run. */
        REPLAYED_REPLY(10),
        REPLAYED_RAISED(11),
        /** The script has run, and its reply could not be kept. */
        NOT_KEPT(12),
        CANCELLED(13),

        UNKNOWN_FORMAT(21),
        /** A retry found no receipt, and there may have been one. */
        NO_RECEIPT(22),
        /** Redis would not write the receipt, with this error. */
        REFUSED(23);

        private final int code;

        Answer(int code) {
            this.code = code;
        }

        public static @Nullable Answer of(@Nullable Object code) {
            for (Answer answer : values()) {
                if (code instanceof Long number && number == answer.code) {
                    return answer;
                }
            }
            return null;
        }
    }

    private static final String LUA = """
            local KEYS, ARGV, command = KEYS, ARGV, redis.pcall
            local lastKey, lastArgument = #KEYS, #ARGV
            local key, claim = KEYS[lastKey], ARGV[lastArgument]
            KEYS[lastKey], ARGV[lastArgument] = nil, nil
            local head = claim
            local claimed = string.byte(claim) == ${FORMAT} and command('SET', key, head, 'NX', 'PX', '${KEEP}')
            if not (claimed and claimed.ok) then
              local receipt = command('GET', key)
              if type(receipt) == 'table' then return {${REFUSED}, receipt.err} end
              if receipt then
                local format = string.byte(receipt)
                local length = format == ${FORMAT} and 3 + struct.unpack('>H', receipt, 2) or format == ${FORMAT_ONE} and ${FORMAT_ONE_HEAD}
                if not length then return {${UNKNOWN_FORMAT}} end
                local rewritten = ${REWRITES} and command('SET', key, receipt, 'KEEPTTL')
                if rewritten and rewritten.err then return {${REFUSED}, rewritten.err} end
                if #receipt == length then return {${NOT_KEPT}, receipt} end
                local answer, value = cmsgpack.unpack(string.sub(receipt, length + 1))
                return {answer, string.sub(receipt, 1, length), value}
              end
              if not claimed then
                local action, deadline, start = string.match(claim, '^(.)(%d+) ()')
                head = string.sub(claim, start)
                local now = deadline ~= '0' and command('TIME')
                if not now or now.err or now[1] * 1000 + now[2] / 1000 >= tonumber(deadline) then return {${NO_RECEIPT}} end
                local cancels = action == '${CANCEL}'
                claimed = command('SET', key, cancels and head .. cmsgpack.pack(${CANCELLED}) or head, 'PX', '${KEEP}')
                if cancels and claimed.ok then return {${CANCELLED}, head} end
              end
              if claimed.err then return {${REFUSED}, claimed.err} end
            end
            local ran, reply = xpcall(script, function(problem)
              local text = type(problem) == 'table' and problem.err or 'ERR ' .. tostring(problem)
              -- A script has no debug library, but error() tells the position of any level of the stack.
              local where = ''
              for level = 3, 6 do
                if where == '' then where = select(2, pcall(error, '', level)) end
              end
              return tostring(text) .. ' script: ${VERSION}, on @' .. (string.match(where, '(.*): $') or 'user_script:0') .. '.'
            end)
            if not ran then
              command('SET', key, head .. cmsgpack.pack(${REPLAYED_RAISED}, tostring(reply)), 'PX', '${KEEP}')
              return {${RAISED}, tostring(reply)}
            end
            local kind = type(reply)
            local keeps = kind == 'number' or kind == 'string' or kind == 'nil'
            if not keeps then
              -- MessagePack would change a deeper table, the order of a map or a set, and anything that is not plain data.
              local function survives(value, depth)
                local of = type(value)
                if of ~= 'table' then return of == 'number' or of == 'string' or (of == 'boolean' and ${BOOLEANS}) end
                if depth > 15 or getmetatable(value) or type(value.map) == 'table' or type(value.set) == 'table' then return false end
                for name, element in pairs(value) do
                  if not (survives(name, 16) and survives(element, depth + 1)) then return false end
                end
                return true
              end
              keeps = survives(reply, 1)
            end
            if keeps then
              -- APPEND is faster than SET, but reserves as much memory again.
              local outcome = cmsgpack.pack(${REPLAYED_REPLY}, reply)
              if #outcome > 32 or command('APPEND', key, outcome) ~= #head + #outcome then
                command('SET', key, head .. outcome, 'PX', '${KEEP}')
              end
            end
            if kind == 'table' then return {${REPLY}, reply} end
            return reply""";

    /** @param version names the script's text in the errors that it raises, since their lines are lines of that text */
    Chunk wrap(Chunk chunk, String version) {
        Map<String, Object> values = new HashMap<>(Map.of(
                "FORMAT_ONE",
                FORMAT_ONE,
                "FORMAT_ONE_HEAD",
                FORMAT_ONE_HEAD,
                "KEEP",
                keepMillis,
                "FORMAT",
                FORMAT,
                "REWRITES",
                rewritesOnReplay,
                "CANCEL",
                CANCEL,
                "VERSION",
                version,
                // After setresp(3) Redis sends a boolean in another form, which a replay would not.
                "BOOLEANS",
                !chunk.code().contains("setresp")));
        Stream.of(Answer.values()).forEach(answer -> values.put(answer.name(), answer.code));
        // The claim is a write, after which Redis 6.2 would make replicate_commands() return false.
        return chunk.withReplicateCommands()
                .calledBy(new PropertyPlaceholderHelper("${", "}")
                        .replacePlaceholders(LUA, name -> String.valueOf(values.get(name))));
    }
}
