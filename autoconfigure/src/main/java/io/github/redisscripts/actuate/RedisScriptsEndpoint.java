package io.github.redisscripts.actuate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.internal.execution.CallPlan;
import io.github.redisscripts.internal.execution.nodes.NodeReport;
import io.github.redisscripts.internal.invoke.Deployment;
import io.github.redisscripts.internal.invoke.ScriptCatalog;
import io.github.redisscripts.internal.invoke.ScriptDescription;
import io.github.redisscripts.internal.program.Program;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

/**
 * Lists an application's scripts and status codes. It holds declarations, and no user's value.
 *
 * <pre>
 * management.endpoints.web.exposure.include=redisscripts
 * management.endpoint.redisscripts.access=unrestricted
 * </pre>
 */
@Endpoint(id = "redisscripts", defaultAccess = Access.READ_ONLY)
public final class RedisScriptsEndpoint {

    private static final Duration WRITE_WAIT = Duration.ofSeconds(10);

    private final ScriptCatalog catalog;

    public RedisScriptsEndpoint(ScriptCatalog catalog) {
        this.catalog = catalog;
    }

    /** Describes each method, and what the nodes have. */
    @ReadOperation
    public Scripts scripts() {
        Map<Deployment, List<NodeReport>> reports = NodeStatus.inspect(catalog);
        return new Scripts(
                catalog.deployments().stream()
                        .flatMap(deployment -> deployment.describe().stream())
                        .toList(),
                NodeStatus.of(reports),
                olderLibraries(reports.values().stream().flatMap(List::stream)));
    }

    /**
     * The Lua that is sent for one method, with its includes and wrappers; null if there is no such method.
     *
     * @param method its name, such as {@code FlashSale.buy}, or its SHA or function name
     */
    @ReadOperation(produces = "text/plain;charset=UTF-8")
    public @Nullable String source(@Selector String method) {
        Map<String, Program> found = new TreeMap<>();
        for (Deployment deployment : catalog.deployments()) {
            deployment
                    .plansByMethod()
                    .forEach((name, plans) -> plans.stream()
                            .map(CallPlan::program)
                            .filter(program ->
                                    name.equals(method) || program.id().equals(method))
                            .forEach(program -> found.put(program.id(), program)));
        }
        if (found.size() > 1) {
            String reason = "Several methods have this name. Ask for one of " + found.keySet();
            throw new InvalidEndpointRequestException(reason, reason);
        }
        return found.isEmpty()
                ? null
                : new String(found.values().iterator().next().source(), UTF_8);
    }

    /** Loads the scripts again. The files are not read again: these are the scripts that were read at startup. */
    @WriteOperation
    public Loaded load() {
        return new Loaded(NodeStatus.of(
                catalog.askAll(deployment -> deployment.nodes().load(deployment.programs(), WRITE_WAIT))));
    }

    /** Deletes one of {@link Scripts#olderLibraries()} from every master, and refuses any other name. */
    @DeleteOperation
    public Deleted delete(@Selector String library) {
        Map<Deployment, List<NodeReport>> holders = NodeStatus.inspect(catalog);
        holders.values().removeIf(nodes -> !olderLibraries(nodes.stream()).contains(library));
        if (holders.isEmpty()) {
            String reason = "The name is not among this application's olderLibraries, so nothing was deleted";
            throw new InvalidEndpointRequestException(reason, reason);
        }
        Set<String> cleared = new TreeSet<>();
        Map<String, String> failures = new TreeMap<>();
        Map<Deployment, List<NodeReport>> answers = catalog.askAll(deployment ->
                holders.containsKey(deployment) ? deployment.nodes().delete(library, WRITE_WAIT) : List.of());
        answers.values().stream().flatMap(List::stream).forEach(node -> {
            if (node.state() == NodeReport.State.ANSWERED) {
                cleared.add(node.address());
            } else {
                failures.put(node.address(), String.valueOf(node.detail()));
            }
        });
        return new Deleted(library, List.copyOf(cleared), failures);
    }

    private List<String> olderLibraries(Stream<NodeReport> nodes) {
        // Covers every connection factory, because two factories may lead to the same server.
        Set<String> current = catalog.deployments().stream()
                .flatMap(deployment -> deployment.programs().stream())
                .map(Program::id)
                .collect(Collectors.toSet());
        return nodes.flatMap(node -> node.libraries().stream())
                .filter(library -> !current.contains(library))
                .distinct()
                .sorted()
                .toList();
    }

    /**
     * The answer of {@link #scripts()}.
     *
     * @param nodes by connection factory, and then by address
     * @param olderLibraries in function mode, this application's libraries that this instance does not use
     */
    public record Scripts(
            List<ScriptDescription> methods, Map<String, Map<String, NodeStatus>> nodes, List<String> olderLibraries)
            implements OperationResponseBody {}

    /**
     * The answer of {@link #load()}.
     *
     * @param nodes by connection factory, and then by address
     */
    public record Loaded(Map<String, Map<String, NodeStatus>> nodes) implements OperationResponseBody {}

    /**
     * The answer of {@link #delete(String)}.
     *
     * @param goneFrom the masters that do not have the library now
     * @param failures for each other master, why it may still have it
     */
    public record Deleted(String library, List<String> goneFrom, Map<String, String> failures)
            implements OperationResponseBody {}
}
