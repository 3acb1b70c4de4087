package io.github.redisscripts.internal.invoke;

import io.github.redisscripts.internal.client.connection.ConnectionCounts;
import io.github.redisscripts.internal.execution.CallPlan;
import io.github.redisscripts.internal.execution.ScriptClient;
import io.github.redisscripts.internal.execution.nodes.NodeAdmin;
import io.github.redisscripts.internal.execution.receipts.ReceiptGuard;
import io.github.redisscripts.internal.execution.receipts.SpentReceipts;
import io.github.redisscripts.internal.program.Program;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** The scripts that go through one connection factory. */
public final class Deployment {

    private final String factory;
    private final ScriptClient client;
    private final ReceiptGuard receiptGuard;
    private final SpentReceipts spentReceipts;
    private final List<ScriptMethod> methods = new CopyOnWriteArrayList<>();

    Deployment(String factory, ScriptClient client) {
        this(factory, client, new ReceiptGuard(client.dispatcher()), new SpentReceipts(client.dispatcher()));
    }

    private Deployment(String factory, ScriptClient client, ReceiptGuard receiptGuard, SpentReceipts spentReceipts) {
        this.factory = factory;
        this.client = client;
        this.receiptGuard = receiptGuard;
        this.spentReceipts = spentReceipts;
    }

    /**
     * A deployment with the same connections and no methods, so that new methods can be loaded apart from the others.
     */
    Deployment withoutMethods() {
        return new Deployment(factory, client, receiptGuard, spentReceipts);
    }

    /** The bean name of the connection factory. */
    public String factory() {
        return factory;
    }

    /** One program for each distinct script. */
    public List<Program> programs() {
        Map<String, Program> distinct = new LinkedHashMap<>();
        methods.forEach(method -> distinct.putIfAbsent(method.program().id(), method.program()));
        return List.copyOf(distinct.values());
    }

    /** The names of the methods that run these programs. */
    public List<String> methodsOf(List<Program> programs) {
        Set<String> ids = programs.stream().map(Program::id).collect(Collectors.toSet());
        return methods.stream()
                .filter(method -> ids.contains(method.program().id()))
                .map(ScriptMethod::name)
                .distinct()
                .toList();
    }

    public List<ScriptDescription> describe() {
        return methods.stream()
                .map(method -> ScriptDescription.of(method, factory))
                .toList();
    }

    /** The plans by method name. An overloaded name has several. */
    public Map<String, List<CallPlan>> plansByMethod() {
        return methods.stream()
                .collect(Collectors.groupingBy(
                        ScriptMethod::name, Collectors.mapping(ScriptMethod::plan, Collectors.toList())));
    }

    public NodeAdmin nodes() {
        return new NodeAdmin(client.dispatcher());
    }

    /** Whether any of its methods needs a master. */
    public boolean writes() {
        return methods.stream().anyMatch(method -> !method.plan().isReadOnly());
    }

    public ConnectionCounts connections() {
        return client.dispatcher().transport().counts();
    }

    /** How many calls and batches have started and not ended. */
    public int pending() {
        return client.pending();
    }

    ReceiptGuard receiptGuard() {
        return receiptGuard;
    }

    SpentReceipts spentReceipts() {
        return spentReceipts;
    }

    ScriptClient client() {
        return client;
    }

    List<ScriptMethod> methods() {
        return methods;
    }
}
