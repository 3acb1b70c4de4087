package io.github.redisscripts.factory;

import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.ScriptObservationConvention;
import io.github.redisscripts.internal.check.Target;
import io.github.redisscripts.internal.client.timing.Scheduler;
import io.github.redisscripts.internal.client.timing.ThreadScheduler;
import io.github.redisscripts.internal.codec.Conversions;
import io.github.redisscripts.internal.codec.JsonFormat;
import io.github.redisscripts.internal.definition.DefinitionReader;
import io.github.redisscripts.internal.execution.Probe;
import io.github.redisscripts.internal.invoke.CallSettings;
import io.github.redisscripts.internal.invoke.ConnectionFactories;
import io.github.redisscripts.internal.invoke.ScriptCatalog;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.converter.Converter;
import org.springframework.core.env.PropertyResolver;
import org.springframework.core.env.PropertySourcesPropertyResolver;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.core.io.ResourceLoader;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.util.Assert;
import org.springframework.util.function.SingletonSupplier;

/**
 * Takes what the {@code redis-scripts} properties and the application's beans give in Spring Boot. A setting has the
 * name and the default of its property.
 *
 * <pre>
 * RedisScriptFactory.builder(connectionFactory).keyPrefix("shop:").timeout(Duration.ofSeconds(1)).build();
 * </pre>
 */
public final class RedisScriptFactoryBuilder {

    private final Map<String, RedisConnectionFactory> connectionFactories = new HashMap<>();
    private final Map<String, Registered> registered = new LinkedHashMap<>();
    private ResourceLoader resources = new DefaultResourceLoader();
    private PropertyResolver properties = new PropertySourcesPropertyResolver(null);
    private String location = "classpath:scripts/";
    private @Nullable String libraryOwner;
    private RedisScriptFactory.Preload preload = RedisScriptFactory.Preload.BEST_EFFORT;
    private RedisScriptFactory.Target target = RedisScriptFactory.Target.AUTO;
    private @Nullable Duration timeout;
    private int maxPending = 100_000;
    private int transactionConnections = 8;
    private @Nullable String keyPrefix;
    private String receiptPrefix = "redis-scripts:receipt:";
    private boolean allowEviction;
    private List<String> acceptedSettings = List.of();
    private Duration slowThreshold = Duration.ofMillis(500);
    private boolean warningsAsErrors;

    RedisScriptFactoryBuilder() {}

    /** Adds a factory for the interfaces that name it in {@code @RedisScript(connectionFactory = ...)}. */
    public RedisScriptFactoryBuilder connectionFactory(String name, RedisConnectionFactory factory) {
        Assert.isNull(connectionFactories.putIfAbsent(name, factory), "Two connection factories are named " + name);
        return this;
    }

    /** The folder that holds the scripts. */
    public RedisScriptFactoryBuilder location(String location) {
        this.location = location;
        return this;
    }

    /** Finds the scripts. The default uses the thread's class loader. */
    public RedisScriptFactoryBuilder resourceLoader(ResourceLoader resources) {
        this.resources = resources;
        return this;
    }

    /** Resolves each {@code ${...}} in the annotations. By default there are no properties. */
    public RedisScriptFactoryBuilder propertyResolver(PropertyResolver properties) {
        this.properties = properties;
        return this;
    }

    /** Runs the scripts as Redis functions. The name tells this application's libraries from others on the server. */
    public RedisScriptFactoryBuilder functionMode(String applicationName) {
        this.libraryOwner = applicationName;
        return this;
    }

    /** Whether {@link RedisScriptFactory#create} loads the scripts. */
    public RedisScriptFactoryBuilder preload(RedisScriptFactory.Preload preload) {
        this.preload = preload;
        return this;
    }

    /** The kind of server that scripts and keys are checked for. */
    public RedisScriptFactoryBuilder target(RedisScriptFactory.Target target) {
        this.target = target;
        return this;
    }

    /** The time for a call with all its retries. Zero is no limit, and null is the connection's command timeout. */
    public RedisScriptFactoryBuilder timeout(@Nullable Duration timeout) {
        this.timeout = timeout != null ? CallSettings.notNegative("timeout", timeout) : null;
        return this;
    }

    /** How many calls may wait for one connection factory at a time. */
    public RedisScriptFactoryBuilder maxPending(int calls) {
        this.maxPending = CallSettings.atLeastOne("max-pending", calls);
        return this;
    }

    /** How many connections to each master transactions may use at a time. */
    public RedisScriptFactoryBuilder transactionConnections(int connections) {
        this.transactionConnections = CallSettings.atLeastOne("transaction-connections", connections);
        return this;
    }

    /** The text that goes before every key and every receipt. It must have no braces. */
    public RedisScriptFactoryBuilder keyPrefix(@Nullable String prefix) {
        this.keyPrefix = prefix != null ? CallSettings.withoutBraces("key-prefix", prefix) : null;
        return this;
    }

    /** The start of the keys of receipts. It must have no braces. */
    public RedisScriptFactoryBuilder receiptPrefix(String prefix) {
        this.receiptPrefix = CallSettings.withoutBraces("receipts.prefix", prefix);
        return this;
    }

    /** Whether to accept {@code @RequestId} on a server that may evict receipts, where a request may then run twice. */
    public RedisScriptFactoryBuilder allowEviction(boolean allow) {
        this.allowEviction = allow;
        return this;
    }

    /** The settings of the Redis client to allow although this version does not know them. */
    public RedisScriptFactoryBuilder acceptSettings(List<String> settings) {
        this.acceptedSettings = List.copyOf(settings);
        return this;
    }

    /** The duration above which a call logs a warning. Zero switches the warning off. */
    public RedisScriptFactoryBuilder slowThreshold(Duration threshold) {
        this.slowThreshold = CallSettings.notNegative("slow-threshold", threshold);
        return this;
    }

    /** Whether a warning of the checks counts as an error. */
    public RedisScriptFactoryBuilder warningsAsErrors(boolean strict) {
        this.warningsAsErrors = strict;
        return this;
    }

    /** Adds a conversion of a type to {@code String}, or of {@code String} to a type. */
    public <S, T> RedisScriptFactoryBuilder converter(Class<S> from, Class<T> to, Converter<S, T> converter) {
        Assert.isTrue(from == String.class || to == String.class, "A converter must convert to or from String");
        ResolvableType type = ResolvableType.forClassWithGenerics(Converter.class, from, to);
        return register(type.toString(), type, converter);
    }

    /** Adds the serializer that {@code @Serialized} names. */
    public RedisScriptFactoryBuilder serializer(String name, RedisSerializer<?> serializer) {
        return register(name, ResolvableType.forClass(RedisSerializer.class), serializer);
    }

    /** Adds the value that a key template reads as {@code <@name>}. It is asked at each call. */
    public <T> RedisScriptFactoryBuilder supplier(String name, Class<T> type, Supplier<T> supplier) {
        return register(name, ResolvableType.forClassWithGenerics(Supplier.class, type), supplier);
    }

    /** The mapper for {@code @Json}: Jackson 3's {@code JsonMapper}, or Jackson 2's {@code ObjectMapper}. */
    public RedisScriptFactoryBuilder jsonMapper(Object mapper) {
        Assert.isTrue(
                JsonFormat.isMapper(mapper),
                mapper.getClass().getName() + " is not Jackson 3's JsonMapper. A JSON ObjectMapper of Jackson 2 works "
                        + "too, with the library's boot3 module on the class path");
        return register("jsonMapper", ResolvableType.forInstance(mapper), mapper);
    }

    /** Records each call as an observation. */
    public RedisScriptFactoryBuilder observationRegistry(ObservationRegistry registry) {
        return register("observationRegistry", ResolvableType.forClass(ObservationRegistry.class), registry);
    }

    /** Replaces the names and tags of the observations. */
    public RedisScriptFactoryBuilder observationConvention(ScriptObservationConvention convention) {
        return register("observationConvention", ResolvableType.forInstance(convention), convention);
    }

    /** Creates the factory. It does not contact Redis. */
    public RedisScriptFactory build() {
        // A private registry, so that converters and suppliers are matched exactly as an application's beans are.
        DefaultListableBeanFactory beans = new DefaultListableBeanFactory();
        registered.forEach((name, entry) -> Conversions.register(beans, name, entry.type(), entry.instance()));
        Map<String, RedisConnectionFactory> known = Map.copyOf(connectionFactories);
        ScriptCatalog catalog = catalog(beans, (name, problems) -> {
            RedisConnectionFactory factory = known.get(name);
            if (factory == null) {
                problems.accept("There is no connection factory named '" + name
                        + "'. Give it to the builder's connectionFactory(name, factory).");
                return null;
            }
            return new ConnectionFactories.Factory(name.isEmpty() ? "connectionFactory" : name, factory, () -> null);
        });
        return new RedisScriptFactory(catalog, preload);
    }

    ScriptCatalog catalog(ConfigurableListableBeanFactory beans, ConnectionFactories connections) {
        DefinitionReader reader = new DefinitionReader(
                resources, location, properties, new Conversions(beans, resources.getClassLoader()), warningsAsErrors);
        var telemetry = new CallSettings.Telemetry(
                SingletonSupplier.of(() ->
                        beans.getBeanProvider(ObservationRegistry.class).getIfUnique(() -> ObservationRegistry.NOOP)),
                SingletonSupplier.of(() -> Optional.ofNullable(
                        beans.getBeanProvider(ScriptObservationConvention.class).getIfUnique())),
                slowThreshold);
        CallSettings settings = new CallSettings(
                libraryOwner,
                target == RedisScriptFactory.Target.AUTO ? null : Target.valueOf(target.name()),
                timeout,
                maxPending,
                transactionConnections,
                requireNonNullElse(keyPrefix, ""),
                keyPrefix != null,
                receiptPrefix,
                allowEviction,
                acceptedSettings,
                beans.getBeanProvider(Scheduler.class).getIfAvailable(ThreadScheduler::new),
                beans.getBeanProvider(Probe.class).getIfAvailable(),
                telemetry);
        return new ScriptCatalog(reader, connections, settings);
    }

    private RedisScriptFactoryBuilder register(String name, ResolvableType type, Object instance) {
        Assert.isNull(registered.putIfAbsent(name, new Registered(type, instance)), name + " was given twice");
        return this;
    }

    private record Registered(ResolvableType type, Object instance) {}
}
