package io.github.redisscripts.internal.program;

import io.github.redisscripts.internal.lua.Bytes;
import io.github.redisscripts.internal.lua.LuaFragment;

/**
 * The Lua that keeps a script's outcome in a receipt, and answers a repeat from it. The receipt is claimed before the
 * script starts, so nothing that goes wrong later can allow a second run.
 *
 * <p>A call brings the receipt's key as its last key, and a claim as its last argument. Both are removed before the
 * script sees them. A claim is the receipt's head. That of a retry starts with {@link #RUN} or {@link #CANCEL}, a time
 * and a space. In a transaction it starts with {@link #TICKET}, the length of the ticket's key, a space and that key.
 *
 * <p>A receipt is its head, and then the outcome that the {@link ReplyWrapper} has packed. That is stored data: see
 * docs/internals/receipt-format.md before changing it. A repeat gets the whole receipt, whatever its format, and Java
 * reads it.
 *
 * @param keepMillis how long a receipt lasts
 * @param rewritesOnReplay whether a repeat writes the receipt again, to give {@code WAIT} something to wait for
 */
public record ReceiptWrapper(long keepMillis, boolean rewritesOnReplay) {

    /** The first byte of a receipt. The length of the rest of its head follows, in two bytes. */
    public static final byte FORMAT = '3';

    /** A retry that finds no receipt runs the script, if its time has not come yet. */
    public static final char RUN = 'r';

    /**
     * A retry that finds no receipt leaves a receipt that stops the script from ever running, unless the time in its
     * claim has passed.
     */
    public static final char CANCEL = 'c';

    /** A retry that finds no receipt runs the script, if its transaction's ticket exists. */
    public static final char TICKET = 't';

    /** The note of the outcome in such a receipt. */
    public static final String CANCELLED = "cancelled";

    /** Why the script did not run now. The reply is then an array of the reason's name and a string. */
    public enum SkipReason {
        /** The string is the receipt. */
        RECEIPT,
        /** A retry found no receipt, but a receipt may have existed earlier. */
        NO_RECEIPT,
        /** The string is the error with which Redis refused to read or write the receipt. */
        REFUSED
    }

    private static final LuaFragment CLAIM = readClaim();
    private static final LuaFragment KEEP = LuaFragment.read(ReceiptWrapper.class, "receipt-keep.lua");

    private static LuaFragment readClaim() {
        LuaFragment claim = LuaFragment.read(ReceiptWrapper.class, "receipt-claim.lua")
                .with("FORMAT", FORMAT)
                .with("CANCEL", "'" + CANCEL + "'")
                .with("TICKET", "'" + TICKET + "'")
                .with("CANCELLED_OUTCOME", ReplyWrapper.PACK_NOTED + "('" + CANCELLED + "', false)");
        for (SkipReason reason : SkipReason.values()) {
            claim = claim.with(reason.name(), Bytes.quoted(reason.name()));
        }
        return claim;
    }

    /** Runs before the script, and returns if the script must not run. */
    String claim() {
        return withKeep(CLAIM.with("REWRITES_ON_REPLAY", rewritesOnReplay));
    }

    /**
     * Runs after the script.
     *
     * @param setsReplication whether the script may have switched replication off, which would leave out the outcome
     */
    String keep(boolean setsReplication) {
        return (setsReplication ? "redis.set_repl(redis.REPL_ALL)\n" : "") + withKeep(KEEP);
    }

    // A string, which Redis need not format at each call.
    private String withKeep(LuaFragment lua) {
        return lua.with("KEEP_MILLIS", "'" + keepMillis + "'").code();
    }
}
