package io.github.redisscripts.internal.execution;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.client.protocol.Obstacle;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.settings.Address;
import io.github.redisscripts.internal.execution.RetryState.Redirect;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Decides what follows the result of a command, for single calls, pipelines and transactions alike. It is a pure
 * function, with two rules: a call that may have run is sent again only if it is repeatable, and a call is reported as
 * not run only if none of its commands can have run.
 */
public final class RetryPolicy {

    private static final int MAX_MISSES = 5;
    private static final int MAX_HOPS = 5;

    /**
     * The limit for a failure that a repeat is likely to meet again: a request that is too large, or an unknown error.
     */
    private static final int MAX_DOUBTFUL_REPEATS = 2;

    /**
     * The last three repeats each have a connection of their own. If these repeats are lost too, the call itself is the
     * likely cause.
     */
    private static final int MAX_REPEATS = 4;

    private static final String TOO_OFTEN = ", as on each of its " + (MAX_REPEATS + 1)
            + " sendings. Its reply may be over the server's client-output-buffer-limit";
    private static final String MOVING = "its slot was moving to another node";
    private static final String TOO_LARGE =
            ". The request may be over the server's proto-max-bulk-len or client-query-buffer-limit";

    /** What follows the leading words of an error may quote a key or an argument. */
    private static final Pattern LEADING_WORDS = Pattern.compile("[A-Za-z ]{0,60}");

    private RetryPolicy() {}

    /** The decision after a command that was handed to a connection. */
    static Decision after(RetryState state, AttemptFacts sent, Result result) {
        if (result instanceof Result.NotSent notSent) {
            return after(state, notSent);
        }
        if (result instanceof Result.Value value) {
            String refusal = sent.replies().refusalIn(value);
            Refusal known = refusal != null ? Refusal.of(refusal) : null;
            return known != null && known.isTemporary()
                    ? afterRefusal(state, sent, requireNonNull(refusal))
                    : new Decision.Done(conclude(state, sent.replies(), value));
        }
        CallResult outcome = outcomeOf(result, sent.replies());
        if (result instanceof Result.Lost lost && lost.tooLarge()) {
            return new Decision.Done(outcome);
        }
        if (outcome instanceof CallResult.Unknown unknown) {
            String reason = unknown.reason() + (sent.large() ? TOO_LARGE : "");
            boolean doubtful = sent.large() || result instanceof Result.ServerError;
            if (sent.repeatable() && state.losses() < (doubtful ? MAX_DOUBTFUL_REPEATS : MAX_REPEATS)) {
                return new Decision.Wait(state.lost(reason));
            }
            return new Decision.Done(
                    new CallResult.Unknown(reason + (state.losses() >= MAX_REPEATS ? TOO_OFTEN : ""), unknown.cause()));
        }
        return outcome instanceof CallResult.NotRun
                ? afterRefusal(state, sent, ((Result.ServerError) result).text())
                : new Decision.Done(outcome);
    }

    /** The decision after a command that was not written. */
    public static Decision after(RetryState state, Result.NotSent notSent) {
        Obstacle obstacle = notSent.obstacle();
        // A call that is being repeated has the rest of its timeout to find out what happened.
        if (obstacle == Obstacle.CLOSED || (obstacle == Obstacle.REFUSED && !state.mayHaveRun())) {
            return new Decision.Done(giveUp(state, false, notSent.reason(), notSent.cause()));
        }
        return new Decision.Wait(
                obstacle == Obstacle.PREPARING ? state.delayed(notSent.reason()) : state.metFault(notSent.reason()),
                notSent.signal());
    }

    /** The result of a call that ends with this reply, whatever it is. */
    public static CallResult conclude(RetryState state, ReplyFormat replies, Result reply) {
        CallResult outcome = outcomeOf(reply, replies);
        // A refusal shows only that this attempt did not run. A cancelled receipt shows that no attempt did.
        boolean cancelled = reply instanceof Result.Value value && replies.refusalIn(value) == null;
        return outcome instanceof CallResult.NotRun notRun && !cancelled
                ? giveUp(state, false, notRun.reason(), null)
                : outcome;
    }

    /** The result that one reply gives, without the call's history. */
    private static CallResult outcomeOf(Result result, ReplyFormat replies) {
        if (result instanceof Result.Value value) {
            return replies.resultOf(value);
        }
        if (result instanceof Result.Lost lost) {
            return new CallResult.Unknown(lost.reason(), lost.cause());
        }
        String error = ((Result.ServerError) result).text();

        Refusal refusal = Refusal.of(error);
        return refusal != null
                ? new CallResult.NotRun(replies.explain(refusal), null)
                : new CallResult.Unknown("the server or a proxy answered '" + leadingWords(error) + "'", null);
    }

    /**
     * The result of a call that stops trying.
     *
     * @param inFlight whether a command of the call has been written and has not ended
     */
    public static CallResult giveUp(RetryState state, boolean inFlight, String reason, @Nullable Throwable cause) {
        return inFlight || state.mayHaveRun()
                ? new CallResult.Unknown(reason, cause)
                : new CallResult.NotRun(reason, cause);
    }

    public static String leadingWords(String error) {
        Matcher words = LEADING_WORDS.matcher(error);
        return words.lookingAt() ? words.group().strip() : "";
    }

    private static Decision afterRefusal(RetryState state, AttemptFacts sent, String error) {
        Refusal refusal = requireNonNull(Refusal.of(error));
        Address node = sent.clusterNode();
        if (refusal == Refusal.CACHE_MISS && state.misses() < MAX_MISSES) {
            return new Decision.SendAgain(state.missed(refusal.reason()));
        }
        if (refusal == Refusal.NO_SUCH_COMMAND && sent.hasFallback()) {
            return new Decision.SendAgain(state.delayed(refusal.reason()));
        }
        if (refusal == Refusal.REDIRECT && node != null) {
            // Nodes that disagree would bounce the call between them.
            Redirect redirect = (state.hops() + 1) % MAX_HOPS == 0 ? null : Redirect.parse(error, node);
            RetryState next = state.redirected(redirect, MOVING);
            return redirect != null ? new Decision.Redirected(next) : new Decision.Wait(next);
        }
        if (refusal == Refusal.MIGRATING) {
            return new Decision.Wait(state.redirected(null, refusal.reason()));
        }
        if (refusal.isTemporary() && state.waitedForRedis()) {
            return new Decision.Wait(state.metFault(refusal.reason()));
        }
        return new Decision.Done(giveUp(state, false, sent.replies().explain(refusal), null));
    }

    /**
     * What the policy needs to know about an attempt that was handed to a connection.
     *
     * @param repeatable whether the script may run a second time
     * @param replies how to read its reply
     * @param hasFallback whether another verb will do if the server lacks this one
     * @param large whether the server may have closed the connection because of the size of the request
     * @param clusterNode the node that the attempt went to, if the application is connected to a cluster; otherwise
     *     null
     */
    public record AttemptFacts(
            boolean repeatable,
            ReplyFormat replies,
            boolean hasFallback,
            boolean large,
            @Nullable Address clusterNode) {}
}
