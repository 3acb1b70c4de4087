package io.github.redisscripts.internal.execution.nodes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.client.topology.Router;
import io.github.redisscripts.internal.execution.Dispatcher;
import io.github.redisscripts.internal.execution.Inventory;
import io.github.redisscripts.internal.execution.Refusal;
import io.github.redisscripts.internal.execution.ReplicaWait;
import io.github.redisscripts.internal.execution.nodes.NodeReport.State;
import io.github.redisscripts.internal.execution.receipts.Eviction;
import io.github.redisscripts.internal.program.Program;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/**
 * Loads, inspects and deletes programs on each node separately, so that a fault of one node does not hide the others.
 */
public final class NodeAdmin {

    private static final List<byte[]> PING = Query.words("PING");

    /** Loads nothing. Its error shows whether the user may load a library at all. */
    private static final List<byte[]> LOAD_PROBE = Query.words("FUNCTION", "LOAD", "");

    /**
     * If a node loads this script and refuses a script of the application, the reason is in that script, and not in the
     * command.
     */
    private static final List<byte[]> CONTROL = Query.words("SCRIPT", "LOAD", "return 1");

    private final Dispatcher dispatcher;

    public NodeAdmin(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    /** Loads the programs: scripts on every node, and functions, which replicate, on the masters. */
    public List<NodeReport> load(List<Program> programs, Duration timeout) {
        boolean functions = programs.get(0).isFunction();
        Broadcast broadcast = new Broadcast(dispatcher, timeout);
        return broadcast
                .ask(
                        node -> node.master() || !functions,
                        programs.stream().map(Inventory::loadCommand).toList())
                .stream()
                .map(answer -> loaded(
                        answer, programs, SingletonSupplier.of(() -> functions || broadcast.accepts(answer, CONTROL))))
                .toList();
    }

    /** Asks every node which of the programs it has. No program is run. A proxy is only asked whether it is up. */
    public List<NodeReport> inspect(List<Program> programs, Duration timeout) {
        Broadcast broadcast = new Broadcast(dispatcher, timeout);
        if (dispatcher.isProxy()) {
            return broadcast.ask(node -> true, List.of(PING)).stream()
                    .map(answer -> NodeReport.of(answer.node(), answer.results().get(0)))
                    .toList();
        }
        Inventory inventory = new Inventory(programs);
        List<NodeReport> reports = inspect(inventory, broadcast);
        if (reports.stream().anyMatch(report -> report.state() == State.READ_ONLY)) {
            // The connections to a demoted master have now been replaced, and a new connection may lead to the new
            // master.
            reports = inspect(inventory, broadcast);
        }
        return inventory.ofFunctions() ? withUnloadableFunctions(reports, programs, broadcast) : reports;
    }

    private static List<NodeReport> inspect(Inventory inventory, Broadcast broadcast) {
        // If the ACL denies SCRIPT, only the PING shows that the server is BUSY.
        return broadcast.ask(node -> true, List.of(inventory.command(), PING)).stream()
                .map(answer -> {
                    NodeReport report = inspected(answer, inventory);
                    boolean up = report.state() == State.ANSWERED || report.state() == State.DENIED;
                    return up && broadcast.isReplica(answer) ? report.asReplica() : report;
                })
                .toList();
    }

    /** For each master that answers and may evict receipts, its address with the reason and the remedy. */
    public Map<String, String> evictionRisks(Duration timeout) {
        if (dispatcher.isProxy()) {
            return Map.of("the proxy", Eviction.BEHIND_PROXY);
        }
        return problemsOf(
                Router.Member::master, List.of(Eviction.QUESTION), answers -> Eviction.riskIn(answers.get(0)), timeout);
    }

    /** For each master that answers and cannot run the library's Lua, its address with what it lacks. */
    public Map<String, String> lacks(Duration timeout) {
        // A proxy may close the connection on a command that it lacks.
        return dispatcher.isProxy()
                ? Map.of()
                : problemsOf(ServerFitness::isInDoubt, ServerFitness.QUESTIONS, ServerFitness::lackIn, timeout);
    }

    /** For each master that answers and refuses {@code WAIT}, its address with the reason and the remedy. */
    public Map<String, String> waitRefusals(Duration timeout) {
        return problemsOf(
                Router.Member::master,
                List.of(ReplicaWait.PROBE),
                answers -> ReplicaWait.refusalIn(answers.get(0)),
                timeout);
    }

    private Map<String, String> problemsOf(
            Predicate<Router.Member> nodes,
            List<List<byte[]>> questions,
            Function<List<Result>, @Nullable String> problemIn,
            Duration timeout) {
        Map<String, String> problems = new LinkedHashMap<>();
        for (Broadcast.Replies answer : new Broadcast(dispatcher, timeout).ask(nodes, questions)) {
            State state = NodeReport.of(answer.node(), answer.results().get(0)).state();
            String problem =
                    state == State.ANSWERED || state == State.DENIED ? problemIn.apply(answer.results()) : null;
            if (problem != null) {
                problems.put(answer.node().name(), problem);
            }
        }
        return problems;
    }

    /** Deletes a function library on every master. */
    public List<NodeReport> delete(String library, Duration timeout) {
        return new Broadcast(dispatcher, timeout)
                .ask(Router.Member::master, List.of(Query.words("FUNCTION", "DELETE", library))).stream()
                        .map(answer -> {
                            Result result = answer.results().get(0);
                            boolean absent = result instanceof Result.ServerError error
                                    && error.text().equals("ERR Library not found");
                            return NodeReport.of(answer.node(), absent ? new Result.Value(null) : result);
                        })
                        .toList();
    }

    private static NodeReport loaded(Broadcast.Replies answer, List<Program> programs, Supplier<Boolean> takesOthers) {
        List<Program> missing = new ArrayList<>();
        Map<Program, String> compileErrors = new LinkedHashMap<>();
        Result fault = new Result.Value(null);
        for (int i = 0; i < programs.size(); i++) {
            Result result = answer.results().get(i);
            if (result instanceof Result.ServerError error && isRefusalOfProgram(error, takesOthers)) {
                compileErrors.put(programs.get(i), error.text());
                missing.add(programs.get(i));
            } else if (result instanceof Result.ServerError error
                    ? !Inventory.existed(error)
                    : !(result instanceof Result.Value)) {
                fault = result;
                missing.add(programs.get(i));
            }
        }
        NodeReport report = NodeReport.of(answer.node(), fault);
        return report.with(report.state() == State.ANSWERED ? missing : null, compileErrors, List.of());
    }

    /**
     * Whether the server will never accept this program. A server that is busy, or that refuses the command itself,
     * does not count.
     */
    private static boolean isRefusalOfProgram(Result.ServerError error, Supplier<Boolean> takesOthers) {
        Refusal refusal = Refusal.of(error);
        if (refusal != null) {
            return refusal == Refusal.NOT_COMPILED || refusal == Refusal.UNKNOWN_FLAG;
        }
        return !Inventory.existed(error) && takesOthers.get();
    }

    private static NodeReport inspected(Broadcast.Replies answer, Inventory inventory) {
        Result listing = answer.results().get(0);
        NodeReport ping = NodeReport.of(answer.node(), answer.results().get(1));
        if (!(listing instanceof Result.Value value && value.reply() instanceof List<?> list)) {
            return ping.state() == State.BUSY ? ping : NodeReport.of(answer.node(), listing);
        }
        if (ping.state() != State.ANSWERED && ping.state() != State.DENIED) {
            return ping;
        }
        return NodeReport.of(answer.node(), listing)
                .with(
                        inventory.missing(listing),
                        Map.of(),
                        inventory.ofFunctions() ? Inventory.libraryNames(list) : List.of());
    }

    /** A missing function is loaded by its next call, unless the user may not load it. */
    private static List<NodeReport> withUnloadableFunctions(
            List<NodeReport> reports, List<Program> programs, Broadcast broadcast) {
        Set<String> doubtful = reports.stream()
                .filter(report -> report.master()
                        && (report.state() == State.DENIED
                                || !requireNonNullElse(report.missing(), List.of())
                                        .isEmpty()))
                .map(NodeReport::address)
                .collect(Collectors.toSet());
        if (doubtful.isEmpty()) {
            return reports;
        }
        List<List<byte[]>> probes = new ArrayList<>(List.of(LOAD_PROBE));
        // Redis looks a function up before it rejects the number of keys, so this command finds a function without
        // running it.
        programs.forEach(program -> probes.add(Query.words("FCALL", program.id(), "-1")));
        Map<String, List<Program>> unloadable = new HashMap<>();
        for (Broadcast.Replies answer : broadcast.ask(node -> doubtful.contains(node.name()), probes)) {
            List<Program> missing = IntStream.range(0, programs.size())
                    .filter(i -> Refusal.of(answer.results().get(i + 1)) == Refusal.CACHE_MISS)
                    .mapToObj(programs::get)
                    .toList();
            if (Refusal.of(answer.results().get(0)) == Refusal.NO_PERMISSION && !missing.isEmpty()) {
                unloadable.put(answer.node().name(), missing);
            }
        }
        return reports.stream()
                .map(report -> unloadable.containsKey(report.address())
                        ? report.unableToLoad(requireNonNull(unloadable.get(report.address())))
                        : report)
                .toList();
    }
}
