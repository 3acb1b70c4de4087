package io.github.redisscripts.invoke;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.InvalidScriptException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.check.Target;
import io.github.redisscripts.definition.Definition;
import io.github.redisscripts.definition.DefinitionReader;
import io.github.redisscripts.definition.ProblemReport;
import io.github.redisscripts.execution.Dispatcher;
import io.github.redisscripts.execution.ScriptClient;
import io.github.redisscripts.execution.nodes.NodeReport;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/** All of an application's script interfaces. They are read together, so that one report shows all their problems. */
public final class ScriptCatalog implements SmartLifecycle, AutoCloseable {

    private static final Log logger = LogFactory.getLog(ScriptCatalog.class);

    private final Map<Class<?>, Object> proxies = new HashMap<>();
    private final Map<String, Deployment> deployments = new LinkedHashMap<>();
    private final CallSettings settings;
    private final Telemetry telemetry;
    private volatile boolean running;

    /** Throws {@link InvalidScriptException} with the problems of all the interfaces. */
    public ScriptCatalog(
            List<Class<?>> interfaces,
            DefinitionReader reader,
            ConnectionFactories connections,
            CallSettings settings,
            Telemetry telemetry) {
        this.settings = settings;
        this.telemetry = telemetry;
        ProblemReport report = new ProblemReport();
        Map<Class<?>, ConnectionFactories.Factory> factories = new HashMap<>();
        Map<Class<?>, List<Definition>> definitions = new LinkedHashMap<>();
        for (Class<?> type : interfaces) {
            Function<RedisScript, Target> findTarget = annotation -> {
                ConnectionFactories.Factory factory =
                        connections.find(annotation.connectionFactory(), report.declarationOf(type.getSimpleName()));
                if (factory != null) {
                    factories.put(type, factory);
                }
                return targetOf(factory);
            };
            definitions.put(type, reader.read(type, findTarget, report));
        }
        report.conclude().forEach(logger::warn);
        definitions.forEach((type, methods) -> proxies.put(
                type,
                ScriptProxy.create(
                        type,
                        methods.stream()
                                .map(method -> deploy(method, requireNonNull(factories.get(type))))
                                .toList())));
    }

    private Target targetOf(ConnectionFactories.@Nullable Factory factory) {
        if (settings.target() != null) {
            return settings.target();
        }
        return factory != null && factory.reader().isCluster() ? Target.CLUSTER : Target.STANDALONE;
    }

    /** Adds the method to the deployment of its connection factory. */
    private ScriptMethod deploy(Definition definition, ConnectionFactories.Factory factory) {
        Deployment deployment = deployments.computeIfAbsent(
                factory.name(),
                name -> new Deployment(
                        name,
                        new ScriptClient(
                                factory.bean(),
                                new Dispatcher(
                                        factory.reader(),
                                        settings.target() == Target.PROXY,
                                        settings.transactionConnections(),
                                        settings.scheduler()),
                                settings.maxPending())));
        ScriptMethod method = new ScriptMethod(
                definition,
                deployment.client(),
                deployment.receiptGuard(),
                factory.reader().timeout(),
                settings,
                telemetry);
        deployment.methods().add(method);
        if (settings.probe() != null) {
            settings.probe().runsOn(method.program(), factory.bean());
        }
        return method;
    }

    public <T> T proxy(Class<T> type) {
        return type.cast(requireNonNull(proxies.get(type), () -> type + " was not scanned"));
    }

    public List<Deployment> deployments() {
        return List.copyOf(deployments.values());
    }

    /** Asks all connection factories at once, so that the wait is that of the slowest. */
    public Map<Deployment, List<NodeReport>> askAll(Function<Deployment, List<NodeReport>> question) {
        Executor threads =
                deployments.size() > 1 ? new SimpleAsyncTaskExecutor("redis-scripts-survey-") : Runnable::run;
        Map<Deployment, CompletableFuture<List<NodeReport>>> asked = new LinkedHashMap<>();
        deployments
                .values()
                .forEach(deployment -> asked.put(
                        deployment, CompletableFuture.supplyAsync(() -> question.apply(deployment), threads)));
        Map<Deployment, List<NodeReport>> answers = new LinkedHashMap<>();
        asked.forEach((deployment, answer) -> answers.put(deployment, answer.join()));
        return answers;
    }

    /** Stops just before the connection factories (phase 0), which may shut down the event loops that the calls use. */
    @Override
    public int getPhase() {
        return 1;
    }

    @Override
    public void start() {
        deployments.values().forEach(deployment -> deployment.client().start());
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        deployments.values().forEach(deployment -> deployment.client().stop());
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public void close() {
        stop();
    }
}
