package io.github.redisscripts.internal.invoke;

import io.github.redisscripts.internal.definition.Definition;
import io.github.redisscripts.internal.definition.ProblemReport;
import io.github.redisscripts.internal.execution.nodes.NodeAdmin;
import io.github.redisscripts.internal.execution.nodes.NodeReport;
import io.github.redisscripts.internal.lua.SourceLocation;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Loads every script at startup, so that an error from Redis's own compiler is found before the first call. */
public final class ScriptLoader {

    private static final Log logger = LogFactory.getLog("io.github.redisscripts.invoke");

    /** A node that hangs delays startup by no more than this. */
    private static final Duration BEST_EFFORT_WAIT = Duration.ofSeconds(5);

    private static final Duration REQUIRED_WAIT = Duration.ofSeconds(30);

    private ScriptLoader() {}

    /** When loading is required, a node that is down or refuses stops startup. */
    public static void run(List<Deployment> deployments, boolean required) {
        ProblemReport report = new ProblemReport();
        Duration wait = required ? REQUIRED_WAIT : BEST_EFFORT_WAIT;
        ScriptCatalog.askAll(deployments, deployment -> deployment.nodes().load(deployment.programs(), wait))
                .forEach((deployment, nodes) -> nodes.forEach(node -> checkAnswer(deployment, node, required, report)));
        deployments.forEach(deployment -> checkNeeds(deployment, report));
        report.conclude();
    }

    /**
     * Reports the masters that lack what some methods need. A master that does not answer now is asked later, before it
     * gets a call of those methods.
     */
    private static void checkNeeds(Deployment deployment, ProblemReport report) {
        NodeAdmin nodes = deployment.nodes();
        nodes.lacks(BEST_EFFORT_WAIT)
                .forEach((node, what) -> report.error(
                        "preload", deployment.factory(), null, "Scripts cannot run on " + node + ": " + what + "."));
        String withIds = namesOf(deployment, ScriptMethod::needsNoEviction);
        if (!withIds.isEmpty()) {
            nodes.evictionRisks(BEST_EFFORT_WAIT)
                    .forEach((node, why) -> report.error(
                            "eviction",
                            withIds,
                            null,
                            "A @RequestId is not known to be safe on " + node + ": " + why + "."));
        }
        String waiting = namesOf(deployment, method -> method.plan().replicas() > 0);
        if (!waiting.isEmpty()) {
            nodes.waitRefusals(BEST_EFFORT_WAIT)
                    .forEach((node, why) -> report.error(
                            "preload", waiting, null, "A call cannot wait for replicas on " + node + ": " + why + "."));
        }
    }

    private static String namesOf(Deployment deployment, Predicate<ScriptMethod> test) {
        return deployment.methods().stream()
                .filter(test)
                .map(ScriptMethod::name)
                .collect(Collectors.joining(", "));
    }

    private static void checkAnswer(Deployment deployment, NodeReport node, boolean required, ProblemReport report) {
        for (ScriptMethod method : deployment.methods()) {
            node.compileErrors().forEach((program, error) -> {
                if (program.id().equals(method.program().id())) {
                    reportCompileError(method, error, report);
                }
            });
        }
        if (node.state() == NodeReport.State.TOO_OLD) {
            String problem = "redis-scripts.mode=function needs Redis 7 or later, and " + node.address()
                    + " has no FUNCTION command. Upgrade it, or set redis-scripts.mode=script, which is the only mode on ElastiCache Serverless.";
            report.error("preload", deployment.factory(), null, problem);
        } else if (node.state() != NodeReport.State.ANSWERED && required) {
            String problem = "The scripts could not be loaded on " + node.address()
                    + ", and redis-scripts.preload is required: " + node.detail() + ".";
            report.error("preload", deployment.factory(), null, problem);
        } else if (node.state() != NodeReport.State.ANSWERED) {
            logger.warn("Could not load the scripts on " + node.address() + " of " + deployment.factory() + ": "
                    + node.detail() + ". Each will be loaded by its first call.");
        }
    }

    private static void reportCompileError(ScriptMethod method, String error, ProblemReport report) {
        Definition definition = method.definition();
        SourceLocation location =
                method.program().locate(error, null, false).stream().findFirst().orElse(null);
        boolean atShebang = definition.script().flags() != null
                && location != null
                && location.text().contains("#!");
        report.error(
                "syntax",
                definition.contract().name(),
                location,
                "Redis would not load " + definition.script().name() + ": " + MethodResults.withoutWrapping(error)
                        + (atShebang ? ". A #!lua line needs Redis 7 or later." : ""));
    }
}
