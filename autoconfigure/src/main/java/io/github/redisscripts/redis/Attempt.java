package io.github.redisscripts.redis;

import io.lettuce.core.RedisException;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/**
 * One command of a call, and what its end means. Another follows only on proof that this one did not run, or for a
 * script that may be repeated.
 */
final class Attempt extends OnceCommand {

    private static final int MAX_HOPS = 5;
    private static final int MAX_MISSES = 5;

    private final Call call;
    private final Verb verb;
    private final @Nullable Round round;

    Attempt(Call call, Link link, Verb verb, @Nullable Round round) {
        super(link, verb.type(link.mayUseReplica()));
        this.call = call;
        this.verb = verb;
        this.round = round;
    }

    @Override
    boolean write(ByteBuf buffer) {
        if ((round != null && !round.isUnbroken()) || !call.markSent()) {
            return false;
        }
        call.request().write(buffer, verb);
        return true;
    }

    @Override
    void replied(@Nullable Object reply) {
        if (!(reply instanceof ErrorReply error && !error.nested() && refused(error.text()))) {
            call.end(ErrorReply.surface(reply));
        }
        settle();
    }

    @Override
    void failed(boolean written, Throwable cause) {
        if (!call.hasEnded()) {
            String reason = Link.explain(cause);
            call.setbacks().noteFault(reason);
            if (written) {
                call.setbacks().mayHaveRun = true;
            }
            // A full queue is the application's own limit on what may wait.
            boolean queueFull = cause instanceof RedisException && reason.contains("size exceeded");
            if (written ? program().traits().repeatable() : !queueFull) {
                sendAgain(written);
            } else {
                call.giveUp(reason, cause);
            }
        }
        settle();
    }

    private void sendAgain(boolean written) {
        if (written) {
            program().countRetry();
            call.markReady();
        }
        link.lease().topology().doubt();
        next(false);
    }

    /** Acts on an error that proves the script did not run, and says whether this is one. */
    private boolean refused(String error) {
        Refusal refusal = Refusal.of(error, program(), verb);
        Redirect redirect = refusal == Refusal.REDIRECT
                ? Redirect.parse(error, call.request().slot(), link)
                : null;
        if (refusal == null || (refusal == Refusal.REDIRECT && redirect == null)) {
            return false;
        }
        if (!call.markReady()) {
            return true;
        }
        Setbacks past = call.setbacks();
        past.obstacle = refusal.reason();
        if (refusal == Refusal.CACHE_MISS) {
            missed(past);
        } else if (refusal == Refusal.NO_SUCH_COMMAND
                && verb.isReadOnly()
                && !program().isFunction()) {
            call.client().readOnlyIsUnsupported();
            next(true);
        } else if (redirect != null && call.client().isCluster()) {
            follow(past, redirect);
        } else if (refusal == Refusal.MIGRATING || (refusal.passes() && past.ridingOutFault)) {
            past.redirect = null;
            program().countRetry();
            next(false);
        } else {
            call.giveUp(refusal.reason(), null);
        }
        return true;
    }

    private void missed(Setbacks past) {
        program().countCacheMiss();
        PlainCommand load = past.load;
        past.load = null;
        if (load != null && load.reply.getNow(null) instanceof ErrorReply failure && !Libraries.existed(failure)) {
            call.giveUp("its function is missing, and FUNCTION LOAD failed: " + failure.text(), null);
        } else if (++past.misses > MAX_MISSES) {
            call.giveUp(Refusal.CACHE_MISS.reason(), null);
        } else {
            next(true);
        }
    }

    private void follow(Setbacks past, Redirect redirect) {
        if (!redirect.ask()) {
            link.lease().topology().doubt();
        }
        program().countRetry();
        past.obstacle = Redirect.OBSTACLE;
        // Nodes that disagree would bounce the call between them.
        boolean bouncing = ++past.hops % MAX_HOPS == 0;
        past.redirect = bouncing ? null : redirect;
        next(!bouncing);
    }

    private void next(boolean atOnce) {
        if (round != null) {
            // The pipeline sends it again, in its order.
            return;
        }
        if (atOnce) {
            call.advance(System.nanoTime());
        } else {
            call.advanceLater();
        }
    }

    private void settle() {
        if (round != null) {
            round.settle();
        }
    }

    private Program program() {
        return call.request().program();
    }

    @Override
    byte @Nullable [] routingKey() {
        return call.request().firstKey();
    }

    @Override
    boolean hasOwnDeadline() {
        return true;
    }
}
