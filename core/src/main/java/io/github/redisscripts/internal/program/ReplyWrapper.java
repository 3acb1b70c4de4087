package io.github.redisscripts.internal.program;

import static java.util.stream.Collectors.joining;

import io.github.redisscripts.internal.lua.Bytes;
import io.github.redisscripts.internal.lua.Edits;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.FunctionLiteral;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.TableConstructor;
import io.github.redisscripts.internal.lua.LuaFragment;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.Statement.Assignment;
import io.github.redisscripts.internal.lua.Statement.Return;
import io.github.redisscripts.internal.msgpack.LuaTable;
import java.util.List;
import java.util.stream.Stream;

/**
 * The Lua that calls a script and hands back what it returned or raised. It knows nothing of the result type.
 *
 * <p>An outcome travels as one string of MessagePack. If that starts with {@link #NOTED}, a note of words comes before
 * the value: {@link #RAISED}, {@link #RESP3}, or the RESP3 forms that the script uses. Receipts keep outcomes as they
 * are, so this is stored data: see docs/internals/receipt-format.md before changing it.
 *
 * <p>What Redis delivers whole is cheaper unpacked: nil, a boolean, an integer, a string, and a flat array of long
 * strings.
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

    /** What the line that calls the script starts with. */
    static final String CALL_START = "local ran, reply = xpcall(script";

    private static final LuaFragment CALL =
            LuaFragment.read(ReplyWrapper.class, "script-call.lua").with("POSITION_OF_LEVEL", POSITION_OF_LEVEL);

    private static final String RETURN_UNPACKED =
            LuaFragment.read(ReplyWrapper.class, "reply-unpacked.lua").code();

    private static final String WATCH_PROTOCOL = LuaFragment.read(ReplyWrapper.class, "protocol-watch.lua")
            .with("RESP3_NOTE", "' " + RESP3 + "'")
            .code();

    private final HelperNames helpers;
    private final boolean setsProtocol;
    private final String walk;
    private final String forms;

    /** Makes the edits that the wrapper needs in the script. */
    ReplyWrapper(LuaScript script, Edits edits, HelperNames helpers) {
        this.helpers = helpers;
        List<Index> setresp = script.protocolSwitches();
        setresp.forEach(function -> edits.wrap(function, " " + helpers.of("setresp") + "(", ")"));
        // Lua drops the caller of a tail call from the stack. Tail calls inside functions stay, since they may be a
        // loop.
        tailCalls(script).filter(call -> !call.isInFunction()).forEach(call -> edits.wrap(call, "(", ")"));
        this.setsProtocol = !setresp.isEmpty();
        this.walk = ReplyWalk.of(script);
        boolean loadsCode = !script.mentionsOf("loadstring").isEmpty()
                || !script.mentionsOf("load").isEmpty();
        this.forms = LuaTable.FORMS.stream()
                .filter(form -> setsProtocol || loadsCode || spells(script, form))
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
        String watch = setsProtocol ? helpers.renameIn(WATCH_PROTOCOL) : "";
        // The return of an error stays on the line of the call, for the reason that script-call.lua gives.
        String call = watch + CALL.with("VERSION", Bytes.quoted(version)).oneLine();
        String ending = keep.isEmpty() ? answer() : keepAndAnswer(keep);
        return chunk.calledBy(before + call + ending)
                .startingWith(setsProtocol ? "local " + helpers.of("setresp") + "; " : "");
    }

    private String answer() {
        return "if not ran then return " + PACK_ERROR + " end\n" + RETURN_UNPACKED + walk + "return " + packReply();
    }

    private String keepAndAnswer(String keep) {
        return walk
                + "local outcome = ran and (" + packReply() + ") or " + PACK_ERROR + "\n"
                + keep
                + "if not ran then return outcome end\n"
                + RETURN_UNPACKED
                + "return outcome";
    }

    private String packReply() {
        String note = "'" + forms + "'" + (setsProtocol ? " .. protocol" : "");
        String packed = forms.isEmpty() ? "cmsgpack.pack(reply)" : PACK_NOTED + "(" + note + ", reply)";
        return walk.isEmpty() ? packed : "refusal and " + ReplyWalk.OUTCOME + " or " + packed;
    }
}
