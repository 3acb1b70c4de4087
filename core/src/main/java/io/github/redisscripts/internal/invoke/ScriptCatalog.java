package io.github.redisscripts.internal.invoke;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.github.redisscripts.InvalidScriptException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.internal.check.DeploymentKind;
import io.github.redisscripts.internal.client.Transport;
import io.github.redisscripts.internal.client.settings.FactoryReader;
import io.github.redisscripts.internal.client.settings.UnreadableFactoryException;
import io.github.redisscripts.internal.client.timing.Scheduler;
import io.github.redisscripts.internal.definition.Definition;
import io.github.redisscripts.internal.definition.DefinitionReader;
import io.github.redisscripts.internal.definition.ProblemReport;
import io.github.redisscripts.internal.execution.Dispatcher;
import io.github.redisscripts.internal.execution.Probe;
import io.github.redisscripts.internal.execution.ScriptClient;
import io.github.redisscripts.internal.execution.nodes.NodeReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.util.Assert;

/**
 * The script interfaces of one factory, and the connections that they use. Reading an interface creates beans and does
 * I/O, so it happens outside the lock. Two threads may therefore read the same interface, and the first thread to
 * finish adds it.
 */
public final class ScriptCatalog implements SmartLifecycle, AutoCloseable {

    private static final Log logger = LogFactory.getLog("io.github.redisscripts.invoke");

    /** Spring Boot ignores a bean that is not a default candidate, so it keeps the application's own factory. */
    private static final String HOW_TO_ADD = "Declare a plain LettuceConnectionFactory for the same server with "
            + "@Bean(defaultCandidate = false), and name it in @RedisScript(connectionFactory = ...). The application's own "
            + "client stays in place.";

    private final Map<Class<?>, Added> added = new ConcurrentHashMap<>();
    private final List<Deployment> deployments = new CopyOnWriteArrayList<>();
    private final DefinitionReader readers;
    private final ApplicationObjects objects;
    private final Scheduler scheduler;
    private final Settings settings;
    private volatile boolean running;
    private volatile boolean closed;

    public ScriptCatalog(DefinitionReader reader, Settings settings, ApplicationObjects objects, Scheduler scheduler) {
        this.readers = reader;
        this.objects = objects;
        this.scheduler = scheduler;
        this.settings = settings;
    }

    /** The interface's proxy, after {@linkplain #add adding} the interface if it is new. */
    public <T> T proxy(Class<T> type, Consumer<List<Deployment>> preload) {
        checkOpen();
        if (!added.containsKey(type)) {
            add(List.of(type), new ProblemReport(), preload);
        }
        return type.cast(requireNonNull(added.get(type)).proxy());
    }

    /** As {@code RedisScripts.onEachMaster}, for an interface that has been added. */
    public <T> List<T> onEachMaster(Class<T> type) {
        return requireNonNull(added.get(type)).scripts().onEachMaster().stream()
                .map(type::cast)
                .toList();
    }

    /**
     * Reads and checks the interfaces that are new, and adds all or none of them.
     *
     * @param report has the problems that the caller has found
     * @param preload is given the new methods alone, and throws to refuse them
     * @throws InvalidScriptException with the problems of all these interfaces
     */
    public void add(List<Class<?>> interfaces, ProblemReport report, Consumer<List<Deployment>> preload) {
        checkOpen();
        DefinitionReader reader = readers.fork();
        reader.expect(
                Stream.concat(objects.interfaces().stream(), interfaces.stream())
                        .toList(),
                settings.keyPrefix());
        try {
            readAndDeploy(reader, interfaces, report, preload);
        } catch (RuntimeException ex) {
            reader.discard();
            throw ex;
        }
    }

    private void readAndDeploy(
            DefinitionReader reader,
            List<Class<?>> interfaces,
            ProblemReport report,
            Consumer<List<Deployment>> preload) {
        Map<Class<?>, @Nullable Connection> connections = new HashMap<>();
        Map<Class<?>, List<Definition>> definitions = new LinkedHashMap<>();
        for (Class<?> type : interfaces) {
            Function<RedisScript, DeploymentKind> findTarget = annotation -> {
                Connection connection = connectionOf(annotation, report.declarationOf(type.getSimpleName()));
                connections.put(type, connection);
                boolean cluster = connection != null && connection.reader().isCluster();
                return requireNonNullElse(
                        settings.target(), cluster ? DeploymentKind.CLUSTER : DeploymentKind.STANDALONE);
            };
            if (!added.containsKey(type)) {
                definitions.put(type, reader.read(type, findTarget, report));
            }
        }
        definitions.values().stream()
                .flatMap(List::stream)
                .forEach(method ->
                        ProgramLimits.check(method, settings.libraryOwner() != null, objects.probe() != null, report));
        reader.reportMissingBeans(report);
        report.conclude().forEach(logger::warn);

        Map<Deployment, Deployment> additions = new LinkedHashMap<>();
        List<Added> created = new ArrayList<>();
        definitions.forEach((type, ofType) -> {
            Connection connection = requireNonNull(connections.get(type));
            Deployment deployment = deploymentOf(connection);
            List<ScriptMethod> methods = ofType.stream()
                    .map(definition -> ScriptMethod.of(
                            definition, deployment, connection.reader().timeout(), settings, objects))
                    .toList();
            if (!methods.isEmpty()) {
                additions
                        .computeIfAbsent(deployment, Deployment::withoutMethods)
                        .methods()
                        .addAll(methods);
            }
            var scripts = new ScriptInterface(
                    type, methods, reader.keysOf(type), reader.findersOf(type), settings.keyPrefixOrEmpty());
            created.add(new Added(scripts, scripts.newProxy(), deployment, connection.factory()));
        });
        preload.accept(List.copyOf(additions.values()));
        logIds(keepNew(created, objects.probe()));
    }

    /**
     * A converter's bean may have called a script while it was created, and so have added its interface in the
     * meantime.
     */
    private synchronized List<ScriptMethod> keepNew(List<Added> created, @Nullable Probe probe) {
        checkOpen();
        List<ScriptMethod> kept = new ArrayList<>();

        for (Added addition : created) {
            List<ScriptMethod> methods = addition.scripts().methods();
            if (!added.containsKey(addition.scripts().type())) {
                addition.deployment().methods().addAll(methods);
                if (probe != null) {
                    methods.forEach(method -> probe.add(method.program(), addition.factory()));
                }
                added.put(addition.scripts().type(), addition);
                kept.addAll(methods);
            }
        }
        return kept;
    }

    /** What Redis runs is not the text of any file, so only this tells which method a SHA in {@code SLOWLOG} is. */
    private static void logIds(List<ScriptMethod> methods) {
        if (!methods.isEmpty()) {
            logger.info(methods.stream()
                    .map(method ->
                            method.program().id() + " " + method.definition().subject())
                    .collect(joining("\n    ", "Redis knows the scripts by these names:\n    ", "")));
        }
    }

    private void checkOpen() {
        Assert.state(!closed, "The RedisScriptFactory is closed");
    }

    /** Null after reporting why scripts cannot connect as the interface's connection factory does. */
    private @Nullable Connection connectionOf(RedisScript annotation, Consumer<String> problems) {
        ApplicationObjects.NamedConnectionFactory factory =
                objects.connectionFactory(annotation.connectionFactory(), problems);
        if (factory == null) {
            return null;
        }
        try {
            FactoryReader client = FactoryReader.of(factory.bean(), settings.acceptedSettings(), factory.sslBundle());
            if (!client.mapsKeys() || settings.keyPrefix() != null) {
                return new Connection(factory.name(), factory.bean(), client);
            }
            problems.accept("'" + factory.name()
                    + "' changes the application's keys with a NameMapper, which scripts do not use. "
                    + "Set redis-scripts.key-prefix to the prefix that their keys need, or to '' for none.");
        } catch (UnreadableFactoryException ex) {
            problems.accept("Scripts open connections of their own, and cannot tell how '" + factory.name()
                    + "' connects, because " + ex.getMessage() + ". " + HOW_TO_ADD);
        }
        return null;
    }

    private synchronized Deployment deploymentOf(Connection connection) {
        checkOpen();
        for (Deployment deployment : deployments) {
            if (deployment.factory().equals(connection.name())) {
                return deployment;
            }
        }
        Dispatcher dispatcher = new Dispatcher(
                connection.reader(),
                settings.target() == DeploymentKind.PROXY,
                settings.transactionConnections(),
                scheduler);
        ScriptClient client = new ScriptClient(connection.factory(), dispatcher, settings.maxPending());
        Deployment deployment = new Deployment(connection.name(), client);
        deployments.add(deployment);
        return deployment;
    }

    /** The deployments that have at least one script. */
    public List<Deployment> deployments() {
        return deployments.stream()
                .filter(deployment -> !deployment.methods().isEmpty())
                .toList();
    }

    /** Asks all connection factories at once, so that the whole wait is only as long as the slowest answer. */
    public Map<Deployment, List<NodeReport>> askAll(Function<Deployment, List<NodeReport>> question) {
        return askAll(deployments(), question);
    }

    static Map<Deployment, List<NodeReport>> askAll(
            List<Deployment> deployments, Function<Deployment, List<NodeReport>> question) {
        Executor threads =
                deployments.size() > 1 ? new SimpleAsyncTaskExecutor("redis-scripts-survey-") : Runnable::run;
        Map<Deployment, CompletableFuture<List<NodeReport>>> asked = new LinkedHashMap<>();
        deployments.forEach(deployment ->
                asked.put(deployment, CompletableFuture.supplyAsync(() -> question.apply(deployment), threads)));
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
        deployments.forEach(deployment -> deployment.client().start());
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        deployments.forEach(deployment -> deployment.client().stop(deployment.spentReceipts()::flush));
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        if (Transport.isEventLoop()) {
            // Stopping waits for replies that this very thread must deliver.
            deployments.forEach(
                    deployment -> deployment.client().dispatcher().transport().setRefusing(true));
            new SimpleAsyncTaskExecutor("redis-scripts-close-").execute(this::close);
            return;
        }
        stop();
        scheduler.stop();
    }

    private record Added(
            ScriptInterface scripts, Object proxy, Deployment deployment, RedisConnectionFactory factory) {}

    private record Connection(String name, RedisConnectionFactory factory, FactoryReader reader) {}
}
