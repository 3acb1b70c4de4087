package io.github.redisscripts;

/**
 * Where a reply holds its status code.
 *
 * <pre>
 * &#64;Script(reply = Reply.EITHER)
 * Creation create(&#64;Key String key);
 * </pre>
 */
public enum Reply {

    /**
     * Chooses the form from the method's type and the literal values that the script returns. If the form is still
     * unclear, startup fails and asks you to choose another constant. A {@code RESULT} is understood in any form.
     */
    AUTO,

    /** The reply is {@code {code, payload...}}. */
    TUPLE,

    /** The reply itself is the code or the value. */
    BARE,

    /**
     * An array is a tuple, and anything else is bare. Use this while you migrate a script from one form to the other.
     */
    EITHER
}
