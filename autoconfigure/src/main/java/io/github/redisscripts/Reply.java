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
     * Chooses the form: {@link #TUPLE} for a {@link ScriptResult}, and {@link #BARE} for a method whose replies hold no
     * status codes. For other methods it follows the literal values that the script returns.
     */
    AUTO,

    /** The reply is {@code {code, payload...}}. */
    TUPLE,

    /** The reply itself is the code or the value. */
    BARE,

    /** An array is a tuple, and anything else is bare: for migrating a script from one to the other. */
    EITHER
}
