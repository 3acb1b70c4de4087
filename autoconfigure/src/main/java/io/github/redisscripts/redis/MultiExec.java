package io.github.redisscripts.redis;

import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One sending of a transaction. Each of its commands is written only if all before it were, and to the same socket, so
 * no call can run outside the {@code MULTI}, and no {@code EXEC} can run a part of them.
 */
final class MultiExec {

    private final Link link;
    private final List<Request> requests;
    private final Disconnects disconnects;
    private final int disconnectsBefore;
    private final AtomicInteger written = new AtomicInteger();
    private final List<PlainCommand> commands = new ArrayList<>();
    private final List<Member> members = new ArrayList<>();

    /** The count of disconnects must be from before the link was seen to be ready. */
    MultiExec(Link link, List<Request> requests, Disconnects disconnects, int disconnectsBefore) {
        this.link = link;
        this.requests = requests;
        this.disconnects = disconnects;
        this.disconnectsBefore = disconnectsBefore;
    }

    /** A list with each request's result; the {@link ErrorReply} for which none ran; or an {@link Undelivered}. */
    Object send(boolean asking, Deadline deadline) {
        if (asking) {
            add(new Guarded(Resp.words("ASKING")));
        }
        Guarded multi = add(new Guarded(Resp.words("MULTI")));
        addCalls();
        Guarded exec = add(new Guarded(Resp.words("EXEC")));
        link.send(commands);
        Object reply = exec.await(deadline);
        commands.forEach(OnceCommand::abandon);
        if (reply instanceof Undelivered undelivered) {
            // The connection must not go back to its pool inside a MULTI.
            link.send(new PlainCommand(link, "DISCARD"));
            return undelivered;
        }
        boolean began = !(multi.reply.join() instanceof ErrorReply);
        if (began && reply instanceof ErrorReply error) {
            return tellingError().orElse(error);
        }
        return began && reply instanceof List<?> replies && replies.size() == exec.position - multi.position - 1
                ? members.stream()
                        .map(member -> member.result(replies.get(member.position - multi.position - 1)))
                        .toList()
                : new Undelivered(true, "Redis did not answer as it does to a transaction", null);
    }

    // Each script travels with its first call, so no cache miss can leave the rest to run without it.
    private void addCalls() {
        Set<String> brought = new HashSet<>();
        for (Request request : requests) {
            Program program = request.program();
            boolean first = brought.add(program.id());
            if (first && program.isFunction()) {
                add(new Guarded(program.loadCommand()));
            }
            members.add(add(new Member(request, Verb.of(program, false, first))));
        }
    }

    private <C extends Guarded> C add(C command) {
        commands.add(command);
        return command;
    }

    /** A redirect, else the first: a master that has stepped down refuses FUNCTION LOAD before it redirects the call. */
    private Optional<ErrorReply> tellingError() {
        List<ErrorReply> errors = commands.stream()
                .map(command -> command.reply.join())
                .filter(ErrorReply.class::isInstance)
                .map(ErrorReply.class::cast)
                .toList();
        return errors.stream()
                .filter(error -> Redirect.FORM.matcher(error.text()).matches())
                .findFirst()
                .or(() -> errors.stream().findFirst());
    }

    private class Guarded extends PlainCommand {

        final int position = commands.size();

        Guarded(List<byte[]> words) {
            super(MultiExec.this.link, TO_MASTER, words);
        }

        @Override
        final boolean write(ByteBuf buffer) {
            return disconnects.count() == disconnectsBefore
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

        Member(Request request, Verb verb) {
            super(List.of());
            this.request = request;
            this.verb = verb;
        }

        @Override
        boolean writeBody(ByteBuf buffer) {
            request.write(buffer, verb);
            return true;
        }

        @Nullable Object result(@Nullable Object element) {
            Refusal refusal =
                    element instanceof ErrorReply error ? Refusal.of(error.text(), request.program(), verb) : null;
            // Redis redirects a transaction as a whole, so here a redirect is the script's own.
            return refusal != null && refusal != Refusal.REDIRECT
                    ? new Undelivered(false, refusal.reason(), null)
                    : ErrorReply.surface(element);
        }
    }
}
