package io.github.redisscripts.redis;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Runs requests between {@code MULTI} and {@code EXEC} on a connection of its own: all of them once, or none. */
final class Transaction {

    private final ScriptClient client;
    private final List<Request> requests;
    private final int slot;
    private final long timeoutNanos;
    private final Deadline deadline;
    private @Nullable Redirect redirect;
    private String obstacle = "Redis was not connected";

    Transaction(ScriptClient client, List<Request> requests) {
        this.client = client;
        this.requests = requests;
        this.slot = requests.stream()
                .filter(request -> request.keyCount() > 0)
                .findFirst()
                .map(Request::slot)
                .orElse(Request.NO_SLOT);
        this.timeoutNanos =
                requests.stream().mapToLong(Request::timeoutNanos).max().orElseThrow();
        this.deadline = Deadline.after(timeoutNanos);
    }

    /** One result for each request. */
    List<?> run() {
        Lease lease;
        try {
            lease = client.connector().dedicated(deadline);
        } catch (Unreachable ex) {
            return forAll(new Undelivered(false, ex.reason(), ex.getCause()));
        }
        try {
            while (!deadline.hasPassed()) {
                List<?> results = attempt(lease);
                if (results != null) {
                    return results;
                }
                deadline.pause();
            }
            return forAll(new Undelivered(false, Deadline.explain(timeoutNanos) + "; before that, " + obstacle, null));
        } finally {
            lease.release();
        }
    }

    /** The results, or null when nothing has run and another try may succeed. */
    private @Nullable List<?> attempt(Lease lease) {
        Batch batch = new Batch();
        Link link = route(lease.topology());
        if (link == null) {
            return null;
        }
        // If MULTI were refused, the calls behind it would run on their own. So it is tried first, with none.
        PlainCommand multi = new PlainCommand(link, "MULTI");
        PlainCommand discard = new PlainCommand(link, "DISCARD");
        link.send(List.of(multi, discard));
        // Waits without abandoning: a MULTI that goes out late needs its DISCARD behind it.
        if (!deadline.await(discard.reply)) {
            obstacle = "Redis was not answering";
            return null;
        }
        if (multi.await(deadline) instanceof ErrorReply error) {
            return forAll(new Undelivered(false, "Redis refused MULTI: " + error.text(), null));
        }
        if (discard.reply.join() instanceof ErrorReply error) {
            link.send(new PlainCommand(link, "EXEC"));
            return forAll(new Undelivered(false, "Redis refused DISCARD: " + error.text(), null));
        }
        return discard.reply.join() instanceof Undelivered ? null : batch.send(link);
    }

    private @Nullable Link route(Topology topology) {
        try {
            Link link = redirect != null ? topology.route(redirect) : topology.route(slot, false);
            if (link == null || link.isReady(null)) {
                return link;
            }
        } catch (RuntimeException ex) {
            obstacle = Link.explain(ex);
        }
        redirect = null;
        topology.doubt();
        return null;
    }

    /** What to do about the error for which Redis ran none of the transaction. */
    private @Nullable List<?> refused(String error, Link link) {
        Refusal refusal = Refusal.of(error.replaceFirst("^EXECABORT Transaction discarded because of: ", ""));
        redirect = client.isCluster() ? Redirect.parse(error, slot, link) : null;
        if (redirect != null || refusal == Refusal.MIGRATING) {
            obstacle = "its slot was moving to another node";
            link.lease().topology().doubt();
            requests.forEach(request -> request.program().countRetry());
            return null;
        }
        // The text of other errors can quote arguments.
        return forAll(new Undelivered(
                false,
                refusal != null ? refusal.reason() : "Redis refused the transaction (" + error.split(" ", 2)[0] + ")",
                null));
    }

    private List<?> forAll(Undelivered undelivered) {
        return Collections.nCopies(requests.size(), undelivered);
    }

    /** The commands of one try. Each is written only if all before it were, to the same socket. */
    private final class Batch {

        private final int disconnectsAtStart = client.disconnects().count();
        private final AtomicInteger written = new AtomicInteger();
        private final List<PlainCommand> commands = new ArrayList<>();
        private final int[] replyIndexes = new int[requests.size()];
        private final Verb[] verbs = new Verb[requests.size()];

        @Nullable List<?> send(Link link) {
            if (redirect != null && redirect.ask()) {
                add(link, Resp.words("ASKING"));
            }
            PlainCommand multi = add(link, Resp.words("MULTI"));
            int firstQueued = commands.size();
            // Each script travels with its first call, so no cache miss can leave the rest to run without it.
            Set<String> brought = new HashSet<>();
            for (int i = 0; i < requests.size(); i++) {
                Request request = requests.get(i);
                boolean first = brought.add(request.program().id());
                if (first && request.program().isFunction()) {
                    add(link, request.program().loadCommand());
                }
                verbs[i] = Verb.of(request.program(), false, first);
                replyIndexes[i] = commands.size() - firstQueued;
                commands.add(new Member(link, request, verbs[i]));
            }
            int queued = commands.size() - firstQueued;
            PlainCommand exec = add(link, Resp.words("EXEC"));
            link.send(commands);
            Object reply = exec.await(deadline);
            commands.forEach(OnceCommand::abandon);
            if (reply instanceof Undelivered undelivered) {
                // The connection must not go back to its pool inside a MULTI.
                link.send(new PlainCommand(link, "DISCARD"));
                obstacle = undelivered.reason();
                return undelivered.mayHaveRun() ? forAll(undelivered) : null;
            }
            boolean began = !(multi.reply.join() instanceof ErrorReply);
            if (began && reply instanceof ErrorReply error) {
                return refused(firstError(error).text(), link);
            }
            return began && reply instanceof List<?> replies && replies.size() == queued
                    ? results(replies)
                    : forAll(new Undelivered(true, "Redis did not answer as it does to a transaction", null));
        }

        private ErrorReply firstError(ErrorReply ofExec) {
            return commands.stream()
                    .map(command -> command.reply.join())
                    .filter(ErrorReply.class::isInstance)
                    .map(ErrorReply.class::cast)
                    .findFirst()
                    .orElse(ofExec);
        }

        private List<?> results(List<?> replies) {
            List<@Nullable Object> results = new ArrayList<>(requests.size());
            for (int i = 0; i < requests.size(); i++) {
                Object reply = replies.get(replyIndexes[i]);
                Refusal refusal = reply instanceof ErrorReply error
                        ? Refusal.of(error.text(), requests.get(i).program(), verbs[i])
                        : null;
                boolean notRun = refusal != null && refusal != Refusal.REDIRECT;
                results.add(
                        notRun
                                ? new Undelivered(false, requireNonNull(refusal).reason(), null)
                                : ErrorReply.surface(reply));
            }
            return results;
        }

        private PlainCommand add(Link link, List<byte[]> words) {
            PlainCommand command = new Guarded(link, words);
            commands.add(command);
            return command;
        }

        private class Guarded extends PlainCommand {

            private final int position = commands.size();

            Guarded(Link link, List<byte[]> words) {
                super(link, TO_MASTER, words);
            }

            @Override
            final boolean write(ByteBuf buffer) {
                return client.disconnects().count() == disconnectsAtStart
                        && !link.isClosedForGood()
                        && written.compareAndSet(position, position + 1)
                        && writeBody(buffer);
            }

            boolean writeBody(ByteBuf buffer) {
                return super.write(buffer);
            }

            @Override
            final boolean hasOwnDeadline() {
                return true;
            }
        }

        private final class Member extends Guarded {

            private final Request request;
            private final Verb verb;

            Member(Link link, Request request, Verb verb) {
                super(link, List.of());
                this.request = request;
                this.verb = verb;
            }

            @Override
            boolean writeBody(ByteBuf buffer) {
                request.write(buffer, verb);
                return true;
            }
        }
    }
}
