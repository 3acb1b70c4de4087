package io.github.redisscripts.internal.client.connection;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.client.protocol.Hello;
import io.github.redisscripts.internal.client.protocol.Obstacle;
import io.github.redisscripts.internal.client.protocol.RespReader;
import io.github.redisscripts.internal.client.protocol.RespWriter;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.protocol.Route;
import io.github.redisscripts.internal.client.settings.Address;
import io.github.redisscripts.internal.client.timing.Scheduler;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.SocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One socket to one node. Any failure to read or write closes it for good, so a reply can never reach the wrong
 * command.
 *
 * <p>Commands that arrive while the event loop is busy are written together, with one system call. None waits for a
 * batch to fill. While the socket takes no more bytes they stay unwritten, so their senders can still withdraw them.
 */
public final class NodeConnection implements Route {

    /** The time for a last reply, such as a protocol error, to be read after a write has failed. */
    private static final long LAST_REPLY_MILLIS = 100;

    private final Channel channel;
    private final Address address;
    private final boolean serial;
    private final BooleanSupplier credentialsChanged;
    private final Scheduler scheduler;
    private final Queue<Command> queued = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean writeScheduled = new AtomicBoolean();

    private final Runnable writeTask = this::writeQueued;
    private final CompletableFuture<Result.NotSent> closed = new CompletableFuture<>();
    private final SilenceWatch silence;
    private volatile boolean broken;
    private volatile boolean retired;
    private volatile boolean leased;
    private volatile boolean hasData;
    private volatile Hello hello = Hello.NONE;
    private volatile @Nullable Heartbeat heartbeat;
    private volatile Listener listener = Listener.NONE;
    private volatile @Nullable CutOff cutOff;
    private volatile @Nullable Consumer<List<?>> subscriber;

    // Only the event loop touches these.
    private final Deque<Command> unanswered = new ArrayDeque<>();
    private final Outbox outbox;
    private final RespWriter writer;
    private final RespReader reader = new RespReader(this::deliver, RespReader.MAX_REPLY_BYTES);
    private int repliesToOldest;

    /** @param serial whether a command is written only after the previous command has been answered */
    NodeConnection(
            Channel channel,
            Address address,
            boolean serial,
            SilenceWatch.LivenessCheck liveness,
            BooleanSupplier credentialsChanged,
            Scheduler scheduler) {
        this.channel = channel;
        this.address = address;
        this.serial = serial;
        this.credentialsChanged = credentialsChanged;
        this.scheduler = scheduler;
        this.outbox = new Outbox(channel, this::wrote);
        this.writer = new RespWriter(outbox::add);
        this.silence = new SilenceWatch(this, liveness);
        channel.pipeline().addLast(new Inbound());
        tickLater();
    }

    /** Called at the end of the handshake. */
    void ready(Heartbeat beats, boolean provedToHaveData, Hello greeting) {
        this.hello = greeting;
        this.heartbeat = beats;
        this.hasData = provedToHaveData;
    }

    public Address address() {
        return address;
    }

    /** What the server said of itself in the handshake. */
    public Hello hello() {
        return hello;
    }

    public void send(Command command) {
        queue(command);
        flush();
    }

    /** Adds a command that the next {@link #flush} sends. */
    public void queue(Command command) {
        queued.add(command);
    }

    public void flush() {
        if (!writeScheduled.get() && writeScheduled.compareAndSet(false, true)) {
            onLoop(writeTask);
        }
    }

    public Query ask(String... words) {
        return ask(Query.words(words));
    }

    public Query ask(List<byte[]> words) {
        return ask(words, false);
    }

    /** With {@code asking}, the command follows a Cluster's {@code ASK} redirect. */
    public Query ask(List<byte[]> words, boolean asking) {
        Query query = new Query(words, asking);
        send(query);
        return query;
    }

    /**
     * Says that a write was refused with {@code READONLY}. If the server has been demoted, the connection is replaced.
     */
    public void suspectDemotion() {
        requireNonNull(heartbeat).suspectDemotion();
    }

    /** Gives true if its server should be a master and says that it is a replica. */
    public CompletableFuture<Boolean> askIfReplica() {
        return requireNonNull(heartbeat).askRole();
    }

    public boolean isDemoted() {
        return requireNonNull(heartbeat).isDemoted();
    }

    /** False for a replica that could not be asked whether it has its master's data. */
    public boolean hasData() {
        return hasData;
    }

    /** Closes it now. Commands that were written are lost, and the others are not sent. */
    public void close(String reason) {
        broken = true;
        onLoop(() -> fail(reason, null));
    }

    /** Takes the connection out of use, and closes it after the grace period. A reply that is read later is ignored. */
    public void closeAfter(long graceNanos, String reason) {
        retired = true;
        cutOff = new CutOff(System.nanoTime() + graceNanos, reason);
        onLoop(() -> channel.eventLoop().schedule(() -> fail(reason, null), graceNanos, TimeUnit.NANOSECONDS));
    }

    /** Completes once it is closed and all its commands have ended. */
    public CompletableFuture<?> whenClosed() {
        return closed;
    }

    /** While a transaction leases the connection, nobody else writes to it, and retiring does not close it. */
    public void setLeased(boolean leased) {
        this.leased = leased;
    }

    Listener listener() {
        return listener;
    }

    public void listen(Listener listener) {
        this.listener = listener;
    }

    /** Whether new commands may be routed to it. */
    public boolean isUsable() {
        return !broken && !retired;
    }

    /** Whether the application's credentials have changed since this connection read them. */
    public boolean hasOutdatedLogin() {
        return credentialsChanged.getAsBoolean();
    }

    /** Takes the connection out of use, and closes it once its commands have ended. */
    public void retire() {
        retired = true;
    }

    public SilenceWatch silence() {
        return silence;
    }

    /** Takes the published messages, once a {@code SUBSCRIBE} has been sent. */
    public void onMessage(Consumer<List<?>> messages) {
        subscriber = messages;
    }

    private void onLoop(Runnable task) {
        try {
            channel.eventLoop().execute(task);
        } catch (RejectedExecutionException shutDown) {
            // The channel was closed when its event loop shut down, so only the unsent commands are left to end.
            broken = true;
            closed.complete(new Result.NotSent(Obstacle.RECONNECTING, "Redis was not connected", null));
            writeScheduled.set(false);
            refuseQueued();
        }
    }

    private void writeQueued() {
        writeScheduled.set(false);
        if (closed.isDone()) {
            refuseQueued();
        } else {
            write(queued);
        }
    }

    /**
     * Runs on the event loop. The query skips the queue, so that it cannot end up inside a transaction that starts now.
     */
    boolean writeUnlessLeased(Query query) {
        if (leased) {
            return false;
        }
        Queue<Command> one = new ArrayDeque<>(List.of(query));
        write(one);
        return one.isEmpty();
    }

    private void write(Queue<Command> commands) {
        try {
            while (!broken && outbox.drain() && (!serial || unanswered.isEmpty())) {
                Command command = commands.poll();
                if (command == null) {
                    break;
                }
                if (command.markSent()) {
                    unanswered.add(command);
                    long before = writer.total();
                    command.write(writer);
                    command.size = writer.total() - before;
                }
            }
            writer.flush();
        } catch (RuntimeException | Error ex) {
            // Half a command may have been written.
            lose(HandshakeException.explain(ex), ex);
        }
    }

    private void wrote(ChannelFuture write) {
        if (!write.isSuccess() && !broken) {
            broken = true;
            channel.eventLoop()
                    .schedule(
                            () -> lose(HandshakeException.explain(write.cause()), write.cause()),
                            LAST_REPLY_MILLIS,
                            TimeUnit.MILLISECONDS);
        }
    }

    private void deliver(Result reply) {
        Consumer<List<?>> messages = subscriber;
        if (messages != null
                && reply instanceof Result.Value value
                && value.reply() instanceof List<?> parts
                && Result.Value.textOf(parts.get(0)).equals("message")) {
            messages.accept(parts);
            return;
        }
        Command oldest = unanswered.peek();
        if (oldest == null && reply instanceof Result.ServerError error) {
            // A server that is full says so without being asked.
            throw new HandshakeException("Redis refused the connection (" + error.withoutArguments() + ")", error);
        }
        if (oldest == null) {
            throw new IllegalStateException("The server sent a reply that nobody asked for");
        }
        if (++repliesToOldest < oldest.replies()) {
            oldest.replied(reply);
        } else {
            repliesToOldest = 0;
            unanswered.remove().ended(reply);
            if (serial) {
                flush();
            }
        }
    }

    /** The next tick is timed from the end of this tick, so ticks do not pile up while the event loop is held up. */
    private void tickLater() {
        scheduler.schedule(() -> onLoop(this::tick), TimeUnit.MILLISECONDS.toNanos(SilenceWatch.TICK_MILLIS));
    }

    private void tick() {
        if (closed.isDone()) {
            return;
        }
        if (serial || !outbox.hasRoom()) {
            queued.removeIf(Command::isAbandoned);
        }
        silence.tick(unanswered);
        Heartbeat beats = heartbeat;
        if (beats != null && isUsable()) {
            beats.tick();
            if (hasOutdatedLogin()) {
                listener.loginOutdated();
            }
        }
        if (retired && unanswered.isEmpty() && queued.isEmpty() && !leased && silence.isIdle()) {
            fail("the connection was replaced", null);
        }
        tickLater();
    }

    private void lose(String reason, @Nullable Throwable cause) {
        if (!closed.isDone()) {
            listener.lost(reason);
        }
        fail(reason, cause);
    }

    private void fail(String reason, @Nullable Throwable cause) {
        broken = true;
        if (!unanswered.isEmpty() && channel.isOpen() && channel instanceof SocketChannel socket) {
            // A reset discards the bytes that the system has not sent yet, which could otherwise arrive much later.
            socket.config().setSoLinger(0);
        }
        channel.close();
        outbox.clear();
        Result.Lost lost = new Result.Lost(reason, cause);
        for (Command command = unanswered.poll(); command != null; command = unanswered.poll()) {
            command.ended(lost);
        }
        closed.complete(new Result.NotSent(Obstacle.RECONNECTING, reason, cause));
        refuseQueued();
    }

    private void refuseQueued() {
        for (Command command = queued.poll(); command != null; command = queued.poll()) {
            command.refuse(closed.join());
        }
    }

    private record CutOff(long at, String reason) {}

    private final class Inbound extends ChannelInboundHandlerAdapter {

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            ByteBuf bytes = (ByteBuf) message;
            try {
                CutOff due = cutOff;
                if (due != null && System.nanoTime() - due.at > 0) {
                    fail(due.reason, null);
                }
                if (!closed.isDone()) {
                    silence.noteHeard();
                    reader.read(bytes);
                }
            } finally {
                bytes.release();
            }
        }

        @Override
        public void channelWritabilityChanged(ChannelHandlerContext context) {
            flush();
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            lose("the connection was lost", null);
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            lose(HandshakeException.explain(cause), cause);
        }
    }

    /** Is told what happens to a connection after its handshake, on its event loop. */
    public interface Listener {

        Listener NONE = new Listener() {};

        /** A reply has been due for a second. */
        default void stalled() {}

        /** The connection answers again after a stall. */
        default void recovered() {}

        /** The connection gets no replies, though its server answers a new connection. */
        default void silent() {}

        /** The connection's server is a replica, but should be a master. */
        default void demoted() {}

        /** The application has new credentials. This is repeated at each tick, until the connection is retired. */
        default void loginOutdated() {}

        /** The server or the network has closed it. */
        default void lost(String reason) {}
    }
}
