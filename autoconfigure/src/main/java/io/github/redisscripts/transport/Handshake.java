package io.github.redisscripts.transport;

import io.github.redisscripts.transport.settings.Login;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** The first commands of a connection. A connection is used only after the server has answered them. */
final class Handshake {

    /** Longer than the 5 s after which a server that runs a slow script starts to answer BUSY. */
    private static final long WAIT_SECONDS = 8;

    private static final Pattern AUTHENTICATION = Pattern.compile("(?i)^(WRONGPASS|NOAUTH)|^ERR .*(password|AUTH)");

    /** Other errors, such as LOADING, say nothing against the connection. */
    private static final Pattern TURNED_AWAY = Pattern.compile("DENIED|ERR max number of clients");

    private final NodeConnection connection;
    private final long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(WAIT_SECONDS);

    Handshake(NodeConnection connection) {
        this.connection = connection;
    }

    static boolean isAuthenticationError(Result.ServerError error) {
        return AUTHENTICATION.matcher(error.text()).find();
    }

    /** Blocks until the server has accepted the connection, and throws if it has not. */
    void perform(Login login, Login.Credentials credentials, Purpose purpose, boolean resp3) {
        List<String> auth = credentials.command();
        Result authenticated = auth.isEmpty() ? null : await(connection.ask(auth.toArray(String[]::new)));
        // Lettuce connects to a server that needs no password though it has one, and Redisson does so to a Sentinel.
        if (authenticated instanceof Result.ServerError error
                && purpose != Purpose.SENTINEL
                && !error.text().contains("without any password configured")) {
            throw refusal("AUTH", error);
        }
        Result pong = await(connection.ask("PING"));
        if (pong instanceof Result.ServerError error
                && (isAuthenticationError(error)
                        || TURNED_AWAY.matcher(error.text()).lookingAt())) {
            throw refusal("the connection", authenticated instanceof Result.ServerError wrong ? wrong : error);
        }
        if (login.database() != 0 && purpose != Purpose.SENTINEL) {
            require("SELECT", Integer.toString(login.database()));
        }
        if (purpose == Purpose.CLUSTER_REPLICA) {
            require("READONLY");
        }
        // A user who may not ask for INFO has to trust the topology.
        if (purpose.checksRole() && await(connection.ask("INFO", "replication")) instanceof Result.Value info) {
            checkRole(purpose, info);
        }
        if (resp3 && purpose != Purpose.SENTINEL && purpose != Purpose.PROXY) {
            offer("HELLO", "3");
        }
        if (login.clientName() != null && purpose != Purpose.PROXY) {
            offer("CLIENT", "SETNAME", login.clientName());
        }
    }

    private static void checkRole(Purpose purpose, Result.Value info) {
        boolean replica = "slave".equals(info.infoField("role"));
        if (purpose == Purpose.MASTER && replica) {
            throw new HandshakeException("the server that should be the master is a replica", null);
        }
        if (purpose != Purpose.MASTER && replica && "-1".equals(info.infoField("master_link_down_since_seconds"))) {
            throw new HandshakeException("the replica has not received its master's data yet", null);
        }
    }

    private void require(String... words) {
        if (await(connection.ask(words)) instanceof Result.ServerError error) {
            throw refusal(words[0], error);
        }
    }

    /** Sends a command that the server is free to refuse. Some proxies close the connection instead. */
    private void offer(String... words) {
        try {
            await(connection.ask(words));
        } catch (HandshakeException closed) {
            throw new HandshakeException(
                    closed.getMessage() + " after " + words[0]
                            + ". If the server is a proxy, set redis-scripts.target=proxy",
                    null);
        }
    }

    private static HandshakeException refusal(String what, Result.ServerError error) {
        String text = error.withoutArguments();
        return new HandshakeException(
                isAuthenticationError(error)
                        ? "authentication failed (" + text
                                + "). Check the user name and the password of the connection factory"
                        : "Redis refused " + what + " (" + text + ")",
                new Result.ServerError(text));
    }

    private Result await(Query query) {
        Result result = query.result()
                .completeOnTimeout(
                        new Result.Lost("no connection could be made in time", null),
                        deadline - System.nanoTime(),
                        TimeUnit.NANOSECONDS)
                .join();
        if (result instanceof Result.Lost lost) {
            throw new HandshakeException(lost.reason(), null);
        }
        if (result instanceof Result.NotSent notSent) {
            throw new HandshakeException(notSent.reason(), null);
        }
        return result;
    }
}
