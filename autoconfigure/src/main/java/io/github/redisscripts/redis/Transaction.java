package io.github.redisscripts.redis;

import java.util.Collections;
import java.util.List;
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
        int disconnects = client.disconnects().count();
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
        if (discard.reply.join() instanceof Undelivered) {
            return null;
        }
        Object answer = new MultiExec(link, requests, client.disconnects(), disconnects)
                .send(redirect != null && redirect.ask(), deadline);
        if (answer instanceof Undelivered undelivered) {
            obstacle = undelivered.reason();
            return undelivered.mayHaveRun() ? forAll(undelivered) : null;
        }
        return answer instanceof ErrorReply error ? refused(error.text(), link) : (List<?>) answer;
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
            obstacle = Redirect.OBSTACLE;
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
}
