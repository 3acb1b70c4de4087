package io.github.redisscripts.redis;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one node said about the application's scripts.
 *
 * @param servesCalls whether calls fail without it: it is a master, and in a cluster one with slots
 * @param detail what is wrong, with the remedy; null when the node answered
 * @param missing the programs that it lacks; empty when it did not say
 * @param compileErrors Redis's text for each program that it would not compile
 * @param libraries the names of all the application's function libraries on it
 */
public record NodeReport(
        String address,
        boolean master,
        boolean servesCalls,
        State state,
        @Nullable String detail,
        List<Program> missing,
        Map<Program, String> compileErrors,
        List<String> libraries) {

    /** How the node answered. */
    public enum State {
        ANSWERED,
        /** It is up, and refuses the {@code SCRIPT} or {@code FUNCTION} command. */
        DENIED,
        /** It has no functions. */
        TOO_OLD,
        BUSY,
        /** It cannot be reached, or cannot take calls yet. */
        UNAVAILABLE
    }
}
