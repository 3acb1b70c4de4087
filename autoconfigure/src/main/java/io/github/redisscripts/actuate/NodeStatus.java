package io.github.redisscripts.actuate;

import io.github.redisscripts.internal.execution.nodes.NodeReport;
import io.github.redisscripts.internal.invoke.Deployment;
import io.github.redisscripts.internal.invoke.ScriptCatalog;
import io.github.redisscripts.internal.program.Program;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one node said about the application's scripts.
 *
 * <pre>
 * { "role": "master", "state": "up", "loaded": 9, "missing": ["FlashSale.buy"] }
 * </pre>
 *
 * @param role {@code master} or {@code replica}
 * @param state {@code up}, {@code denied}, {@code missing-function}, {@code busy}, {@code too-old} or
 *     {@code unavailable}
 * @param loaded how many of the distinct scripts it has; null when it did not say
 * @param missing the methods whose scripts it lacks; null when it did not say
 * @param detail what is wrong, with the remedy
 */
public record NodeStatus(
        String role,
        String state,
        @Nullable Integer loaded,
        @Nullable List<String> missing,
        @Nullable String detail) {

    /** Short enough for a health check to answer within two seconds. */
    static final Duration WAIT = Duration.ofMillis(1_500);

    static Map<Deployment, List<NodeReport>> inspect(ScriptCatalog catalog) {
        return catalog.askAll(deployment -> deployment.nodes().inspect(deployment.programs(), WAIT));
    }

    /** The statuses by connection factory, and then by address. */
    static Map<String, Map<String, NodeStatus>> of(Map<Deployment, List<NodeReport>> answers) {
        Map<String, Map<String, NodeStatus>> factories = new TreeMap<>();
        answers.forEach((deployment, reports) -> {
            Map<String, NodeStatus> nodes = new TreeMap<>();
            reports.forEach(report -> nodes.put(report.address(), of(report, deployment)));
            factories.put(deployment.factory(), nodes);
        });
        return factories;
    }

    private static NodeStatus of(NodeReport report, Deployment deployment) {
        String role = report.master() ? "master" : "replica";
        String state = report.state() == NodeReport.State.ANSWERED
                ? "up"
                : report.state().name().toLowerCase(Locale.ROOT).replace('_', '-');
        List<Program> missing = report.missing();
        Integer loaded = missing != null ? deployment.programs().size() - missing.size() : null;
        String detail = report.compileErrors().isEmpty()
                ? report.detail()
                : String.join("; ", report.compileErrors().values());
        return new NodeStatus(role, state, loaded, missing != null ? deployment.methodsOf(missing) : null, detail);
    }
}
