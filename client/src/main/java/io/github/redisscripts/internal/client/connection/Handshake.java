package io.github.redisscripts.internal.client.connection;

import io.github.redisscripts.internal.client.protocol.Hello;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.settings.Login;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** The first commands of a connection. A connection is used only after the server has answered them. */
final class Handshake {

    /** Longer than the 5 s after which a server that runs a slow script starts to answer BUSY. */
    private static final long WAIT_SECONDS = 8;

    private static final Pattern AUTHENTICATION = Pattern.compile("(?i)^(WRONGPASS|NOAUTH)|^ERR .*(password|AUTH)");

    /** The errors that mean a rejected connection. Others, such as LOADING, leave it usable. */
    private static final Pattern TURNED_AWAY = Pattern.compile("DENIED|ERR max number of clients");

    private final NodeConnection connection;
    private final long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(WAIT_SECONDS);

    Handshake(NodeConnection connection) {
        this.connection = connection;
    }

    static boolean isAuthenticationError(Result.ServerError error) {
        return AUTHENTICATION.matcher(error.text()).find();
    }

    /**
     * Blocks until the server has accepted the connection and has proved to be the expected server. Throws otherwise.
     */
    void perform(Server server, Login.Credentials credentials, Dialer.Purpose purpose, boolean resp3) {
        Login login = server.login;
        logIn(credentials, purpose);
        if (login.database() != 0 && purpose != Dialer.Purpose.SENTINEL) {
            require("SELECT", Integer.toString(login.database()));
        }
        String[] hello = {"HELLO", resp3 ? "3" : "2"};
        Hello greeting = purpose == Dialer.Purpose.SENTINEL || purpose == Dialer.Purpose.PROXY
                ? Hello.NONE
                : Hello.of(offer(hello));
        boolean replica = greeting.saysReplica();
        if (purpose == Dialer.Purpose.MASTER && replica) {
            throw new HandshakeException("the server that should be the master is a replica", null);
        }
        if (server.isMember != null && !server.isMember.test(require("CLUSTER", "NODES"))) {
            throw new HandshakeException("the node at this address does not belong to the cluster", null);
        }
        if (purpose == Dialer.Purpose.CLUSTER_REPLICA) {
            require("READONLY");
        }
        boolean hasData = !(replica && purpose.readsFromReplica()) || provesItHasData();
        if (login.clientName() != null && purpose != Dialer.Purpose.PROXY) {
            offer("CLIENT", "SETNAME", login.clientName());
        }
        connection.ready(
                new Heartbeat(connection, server, purpose.watchesRole() ? Query.words(hello) : null, replica),
                hasData,
                greeting);
    }

    private void logIn(Login.Credentials credentials, Dialer.Purpose purpose) {
        List<String> auth = credentials.command();
        Result authenticated = auth.isEmpty() ? null : await(connection.ask(auth.toArray(String[]::new)));
        // Lettuce connects even if it has a password and the server needs none. Redisson does the same with a Sentinel.
        if (authenticated instanceof Result.ServerError error
                && purpose != Dialer.Purpose.SENTINEL
                && !error.text().contains("without any password configured")) {
            throw refusal("AUTH", error);
        }
        Result pong = await(connection.ask("PING"));
        if (pong instanceof Result.ServerError error
                && (isAuthenticationError(error)
                        || TURNED_AWAY.matcher(error.text()).lookingAt())) {
            throw refusal("the connection", authenticated instanceof Result.ServerError wrong ? wrong : error);
        }
    }

    /**
     * False if the user may not run INFO. A replica that has never synchronised would answer reads as if no key
     * existed.
     */
    private boolean provesItHasData() {
        Result answer = await(connection.ask("INFO", "replication"));
        if (answer instanceof Result.ServerError error && error.text().startsWith("BUSY")) {
            throw refusal("INFO", error);
        }
        if (answer instanceof Result.Value info && "-1".equals(info.infoField("master_link_down_since_seconds"))) {
            throw new HandshakeException("the replica has not received its master's data yet", null);
        }
        return answer instanceof Result.Value;
    }

    private Result.Value require(String... words) {
        Result answer = await(connection.ask(words));
        if (answer instanceof Result.ServerError error) {
            throw refusal(words[0], error);
        }
        return (Result.Value) answer;
    }

    /** Sends a command that the server is free to refuse. Some proxies close the connection instead. */
    private Result offer(String... words) {
        try {
            return await(connection.ask(words));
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
