package io.github.redisscripts.actuate;

import io.github.redisscripts.execution.nodes.NodeReport;
import io.github.redisscripts.invoke.Deployment;
import io.github.redisscripts.invoke.ScriptCatalog;
import java.util.List;
import java.util.Map;
import org.springframework.boot.health.contributor.AbstractHealthIndicator;
import org.springframework.boot.health.contributor.Health;

/**
 * Up while calls can succeed. It asks each node which scripts it has, and runs none.
 *
 * <pre>
 * management.endpoint.health.group.readiness.include=readinessState,redisScripts
 * </pre>
 */
public final class RedisScriptsHealthIndicator extends AbstractHealthIndicator {

    private final ScriptCatalog catalog;

    public RedisScriptsHealthIndicator(ScriptCatalog catalog) {
        super("Redis scripts health check failed");
        this.catalog = catalog;
    }

    @Override
    protected void doHealthCheck(Health.Builder builder) {
        Map<Deployment, List<NodeReport>> reports = NodeStatus.inspect(catalog);
        boolean down = reports.entrySet().stream()
                .anyMatch(factory -> factory.getValue().stream().anyMatch(node -> failsCalls(node, factory.getKey())));
        (down ? builder.down() : builder.up()).withDetails(NodeStatus.of(reports));
    }

    // A call loads a missing script by itself, and needs no SCRIPT command to do so.
    private static boolean failsCalls(NodeReport node, Deployment deployment) {
        return switch (node.state()) {
            case ANSWERED, DENIED -> false;
            case READ_ONLY -> deployment.writes();
            case BUSY, MISSING_FUNCTION, TOO_OLD, UNAVAILABLE -> node.servesCalls();
        };
    }
}
