package io.github.redisscripts.internal.program;

import static java.util.stream.Collectors.joining;

import io.github.redisscripts.internal.lua.Edits;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.FunctionLiteral;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.Statement.Assignment;
import io.github.redisscripts.internal.lua.Statement.Return;
import io.github.redisscripts.internal.lua.values.TreeProof;
import io.github.redisscripts.internal.msgpack.LuaTable;
import java.util.List;
import java.util.stream.Stream;

/**
 * The Lua that calls a script and hands back what it returned or raised. It knows nothing of the result type.
 *
 * <p>An outcome travels as one string of MessagePack. If that starts with {@link #NOTED}, a note of words comes before
 * the value: {@link #RAISED}, {@link #RESP3}, or the RESP3 forms that the script uses. Receipts keep outcomes as they
 * are, so this is stored data: see docs/receipt-format.md before changing it.
 *
 * <p>What Redis delivers whole is cheaper unpacked: nil, a boolean, an integer, a string, and a flat array of long
 * strings. Packed values start with a byte above 127, so a string that does so too is sent as the only element of an
 * array, as a flat array is.
 */
public final class ReplyWrapper {

    /** The one byte that MessagePack never uses. */
    public static final byte NOTED = (byte) 0xC1;

    /** The value is an error's text, or a list of that text, the script's version and the positions on the stack. */
    public static final String RAISED = "raised";

    /** The script ended under {@code redis.setresp(3)}, where {@code EVAL} delivers false as 0. */
    public static final String RESP3 = "resp3";

    static final String PACK_NOTED = "'\\" + (NOTED & 0xFF) + "' .. cmsgpack.pack";

    private static final String PACK_ERROR = PACK_NOTED + "('" + RAISED + "', reply)";

    /** A script has no debug library, but {@code error} tells the position of any level of the stack. */
    static final String POSITION_OF_LEVEL = "string.match(select(2, pcall(error, '', level)), '^user_%a+:%d+')";

    /**
     * After SCRIPT KILL, each new line of Lua raises the error again. So this is one line, and so is what follows it up
     * to the return of an error. The handler's own position, at level 2, marks the end of the script's frames.
     */
    private static final String CALL = """
            local ran, reply = xpcall(script, function(problem)
              local stack = {}
              for level = 2, 50 do
                local position = %s
                if level > 2 and position == stack[1] then break end
                stack[#stack + 1] = position
              end
              if type(problem) == 'table' then problem = rawget(problem, 'err') end
              if type(problem) ~= 'string' and type(problem) ~= 'number' then problem = 'unknown error' end
              return {problem .. '', '%s', stack}
            end)
            """.replaceAll("\n *", " ");

    // Packing copies and hashes each byte. Two elements tell cheaply whether an array's strings are long.
    private static final String RETURN_UNPACKED = """
            local kind = type(reply)
            if kind == 'number' then
              if reply % 1 == 0 and reply < 2^53 and reply > -2^53 then return reply end
            elseif kind == 'string' then
              return (string.byte(reply) or 0) < 128 and reply or {reply}
            elseif kind ~= 'table' then
              return reply
            elseif #reply > 0 then
              local last, second = reply[#reply], #reply > 2 and rawget(reply, 2)
              if type(last) == 'string' and #last > 100 and (type(second) ~= 'string' or #second > 100) then
                local size = 0
                for key, value in next, reply do
                  size, kind = size + 1, type(value)
                  local whole = kind == 'string' or kind == 'boolean' or kind == 'number' and value % 1 == 0 and value * value < 2^104
                  if key ~= size or not whole then size = 0 break end
                end
                if size > 0 then return {reply} end
              end
            end
            """;

    private static final String WATCH_PROTOCOL = """
            local protocol = ''
            function __setresp(set)
              return function(version) set(version) protocol = version + 0 == 3 and ' %s' or '' end
            end
            """.formatted(RESP3);

    private final boolean setsProtocol;
    private final boolean walksReply;
    private final String forms;

    /** Makes the edits that the wrapper needs in the script. */
    ReplyWrapper(LuaScript script, Edits edits) {
        List<Index> setresp = script.all(Index.class).stream()
                .filter(index -> "setresp".equals(index.key().string()) && !index.isAssignedTo())
                .toList();
        setresp.forEach(function -> edits.wrap(function, " __setresp(", ")"));
        // Lua drops the caller of a tail call from the stack. Those inside functions stay, since they may be a loop.
        tailCalls(script).filter(call -> !call.isInFunction()).forEach(call -> edits.wrap(call, "(", ")"));
        this.setsProtocol = !setresp.isEmpty();
        this.walksReply = !TreeProof.holdsFor(script);
        this.forms = LuaTable.FORMS.stream()
                .filter(form -> setsProtocol || spells(script, form))
                .collect(joining(" "));
    }

    /** The calls in {@code return f()}. */
    static Stream<Call> tailCalls(LuaScript script) {
        return script.all(Call.class).stream()
                .filter(call ->
                        call.parent() instanceof Return exit && exit.values().size() == 1);
    }

    /** Whether the script has <code>{form = ...}</code>, or assigns data to a field of that name. */
    private static boolean spells(LuaScript script, String form) {
        return script.all(TableConstructor.class).stream()
                        .anyMatch(table -> table.items().size() == 1 && table.field(form) != null)
                || script.all(Index.class).stream()
                        .filter(index -> form.equals(index.key().string()) && index.isAssignedTo())
                        .anyMatch(index -> ((Assignment) index.parent())
                                .values().stream().noneMatch(FunctionLiteral.class::isInstance));
    }

    /**
     * @param before Lua that runs before the script, and may return
     * @param keep Lua that stores the local {@code outcome}; empty without a receipt
     * @param version names the script's text in its errors, since a receipt may outlive that text
     */
    Chunk wrap(Chunk chunk, String before, String keep, String version) {
        String call = (setsProtocol ? WATCH_PROTOCOL : "") + CALL.formatted(POSITION_OF_LEVEL, version);
        return chunk.calledBy(before + call + (keep.isEmpty() ? answer() : keepAndAnswer(keep)))
                .startingWith(setsProtocol ? "local __setresp; " : "");
    }

    private String answer() {
        return "if not ran then return " + PACK_ERROR + " end\n" + RETURN_UNPACKED + walk() + "return " + packReply();
    }

    private String keepAndAnswer(String keep) {
        return walk()
                + "local outcome = ran and (" + packReply() + ") or " + PACK_ERROR + "\n"
                + keep
                + "if not ran then return outcome end\n"
                + RETURN_UNPACKED
                + "return outcome";
    }

    private String walk() {
        return walksReply ? ReplyWalk.LUA : "";
    }

    private String packReply() {
        String note = "'" + forms + "'" + (setsProtocol ? " .. protocol" : "");
        String packed = forms.isEmpty() ? "cmsgpack.pack(reply)" : PACK_NOTED + "(" + note + ", reply)";
        return walksReply ? "refusal and " + ReplyWalk.OUTCOME + " or " + packed : packed;
    }
}
