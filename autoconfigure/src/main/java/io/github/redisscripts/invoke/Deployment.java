package io.github.redisscripts.invoke;

import io.github.redisscripts.redis.Nodes;
import io.github.redisscripts.redis.Program;
import io.github.redisscripts.redis.ScriptClient;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The scripts that go through one connection factory. */
public final class Deployment {

    private final String factory;
    private final ScriptClient client;
    private final List<Plan> plans = new ArrayList<>();

    Deployment(String factory, ScriptClient client) {
        this.factory = factory;
        this.client = client;
    }

    /** The bean name of the connection factory. */
    public String factory() {
        return factory;
    }

    /** One program for each distinct script. */
    public List<Program> programs() {
        Map<String, Program> distinct = new LinkedHashMap<>();
        plans.forEach(plan -> distinct.putIfAbsent(plan.program().id(), plan.program()));
        return List.copyOf(distinct.values());
    }

    /** The names of the methods that run these programs. */
    public List<String> methodsOf(List<Program> programs) {
        Set<String> ids = programs.stream().map(Program::id).collect(Collectors.toSet());
        return plans.stream()
                .filter(plan -> ids.contains(plan.program().id()))
                .map(plan -> plan.definition().contract().name())
                .distinct()
                .toList();
    }

    public List<ScriptDescription> describe() {
        return plans.stream().map(plan -> ScriptDescription.of(plan, factory)).toList();
    }

    /** Each method's name with its programs, of which overloads have several. */
    public Map<String, List<Program>> programsByMethod() {
        return plans.stream()
                .collect(Collectors.groupingBy(
                        plan -> plan.definition().contract().name(),
                        Collectors.mapping(Plan::program, Collectors.toList())));
    }

    public Nodes nodes() {
        return client.nodes();
    }

    ScriptClient client() {
        return client;
    }

    List<Plan> plans() {
        return plans;
    }
}
