package io.github.redisscripts.internal.lua.commands;

/**
 * Why the arguments of a call do not work together, although each fits its place.
 *
 * @param position the argument to blame; the command's name is at 0
 * @param message the cause and the remedy, worded to follow the command's name
 */
public record Conflict(Effect effect, int position, String message) {
    /** What Redis does with the call. */
    public enum Effect {
        REFUSED,
        EMPTY,
        /** The command finds something only if the computed end is as extreme as the other end. */
        LIKELY_EMPTY
    }

    static Conflict refused(int position, String message) {
        return new Conflict(Effect.REFUSED, position, message);
    }
}
