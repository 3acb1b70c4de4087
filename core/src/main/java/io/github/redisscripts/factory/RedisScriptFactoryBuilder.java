package io.github.redisscripts.factory;

import io.github.redisscripts.ScriptObservationConvention;
import io.github.redisscripts.internal.check.DeploymentKind;
import io.github.redisscripts.internal.client.timing.Scheduler;
import io.github.redisscripts.internal.client.timing.ThreadScheduler;
import io.github.redisscripts.internal.codec.Conversions;
import io.github.redisscripts.internal.codec.JsonFormat;
import io.github.redisscripts.internal.codec.ListedConversions;
import io.github.redisscripts.internal.definition.DefinitionReader;
import io.github.redisscripts.internal.invoke.ApplicationObjects;
import io.github.redisscripts.internal.invoke.ScriptCatalog;
import io.github.redisscripts.internal.invoke.Settings;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.converter.Converter;
import org.springframework.core.env.PropertyResolver;
import org.springframework.core.env.PropertySourcesPropertyResolver;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.core.io.ResourceLoader;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.util.Assert;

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
    private final Map<String, ListedConversions.Entry> conversions = new LinkedHashMap<>();
    private @Nullable Object jsonMapper;
    private ObservationRegistry observationRegistry = ObservationRegistry.NOOP;
    private @Nullable ScriptObservationConvention observationConvention;
    private @Nullable ApplicationObjects container;
    private Supplier<Scheduler> scheduler = ThreadScheduler::new;
    private ResourceLoader resources = new DefaultResourceLoader();
    private PropertyResolver properties = new PropertySourcesPropertyResolver(null);
    private String location = Settings.DEFAULT_LOCATION;
    private @Nullable String libraryOwner;
    private RedisScriptFactory.Preload preload = constantOf(RedisScriptFactory.Preload.class, Settings.DEFAULT_PRELOAD);
    private RedisScriptFactory.Target target = constantOf(RedisScriptFactory.Target.class, Settings.DEFAULT_TARGET);
    private @Nullable Duration timeout;
    private int maxPending = Settings.DEFAULT_MAX_PENDING;
    private int transactionConnections = Settings.DEFAULT_TRANSACTION_CONNECTIONS;
    private @Nullable String keyPrefix;
    private String receiptPrefix = Settings.DEFAULT_RECEIPT_PREFIX;
    private boolean allowEviction;
    private List<String> acceptedSettings = List.of();
    private Duration slowThreshold = Duration.ofMillis(Settings.DEFAULT_SLOW_MILLIS);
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
        this.timeout = timeout != null ? Settings.notNegative("timeout", timeout) : null;
        return this;
    }

    /** How many calls may wait for one connection factory at a time. */
    public RedisScriptFactoryBuilder maxPending(int calls) {
        this.maxPending = Settings.atLeastOne("max-pending", calls);
        return this;
    }

    /** How many connections to each master transactions may use at a time. */
    public RedisScriptFactoryBuilder transactionConnections(int connections) {
        this.transactionConnections = Settings.atLeastOne("transaction-connections", connections);
        return this;
    }

    /** The text that goes before every key and every receipt. It must have no braces. */
    public RedisScriptFactoryBuilder keyPrefix(@Nullable String prefix) {
        this.keyPrefix = prefix != null ? Settings.withoutBraces("key-prefix", prefix) : null;
        return this;
    }

    /** The start of the keys of receipts. It must have no braces. */
    public RedisScriptFactoryBuilder receiptPrefix(String prefix) {
        this.receiptPrefix = Settings.withoutBraces("receipts.prefix", prefix);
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
        this.slowThreshold = Settings.notNegative("slow-threshold", threshold);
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
        this.jsonMapper = mapper;
        return this;
    }

    /** Records each call as an observation. */
    public RedisScriptFactoryBuilder observationRegistry(ObservationRegistry registry) {
        this.observationRegistry = registry;
        return this;
    }

    /** Replaces the names and tags of the observations. */
    public RedisScriptFactoryBuilder observationConvention(ScriptObservationConvention convention) {
        this.observationConvention = convention;
        return this;
    }

    /**
     * Takes the connection factories, converters, serializers, suppliers, JSON mapper and observation objects from a
     * container, in place of this builder's methods. It is for integrations such as the Spring Boot starter, and may
     * change in any release.
     */
    public RedisScriptFactoryBuilder container(ApplicationObjects objects) {
        this.container = objects;
        return this;
    }

    /** Lets a test control the clock of all timers. */
    RedisScriptFactoryBuilder scheduler(Scheduler clock) {
        this.scheduler = () -> clock;
        return this;
    }

    /** Creates the factory. It does not contact Redis. */
    public RedisScriptFactory build() {
        Settings settings = new Settings(
                location,
                libraryOwner,
                target == RedisScriptFactory.Target.AUTO ? null : DeploymentKind.valueOf(target.name()),
                timeout,
                maxPending,
                transactionConnections,
                keyPrefix,
                receiptPrefix,
                allowEviction,
                acceptedSettings,
                slowThreshold,
                warningsAsErrors);
        ApplicationObjects objects = container != null ? container : givenObjects();
        Conversions converters = new Conversions(objects.conversions(), resources.getClassLoader());
        DefinitionReader reader = new DefinitionReader(
                resources, settings.location(), properties, converters, settings.warningsAsErrors());
        return new RedisScriptFactory(new ScriptCatalog(reader, settings, objects, scheduler.get()), preload);
    }

    private ApplicationObjects givenObjects() {
        var listed = new ListedConversions(List.copyOf(conversions.values()), jsonMapper);
        return new GivenObjects(Map.copyOf(connectionFactories), listed, observationRegistry, observationConvention);
    }

    private RedisScriptFactoryBuilder register(String name, ResolvableType type, Object instance) {
        Assert.isNull(
                conversions.putIfAbsent(name, new ListedConversions.Entry(name, type, instance)),
                name + " was given twice");
        return this;
    }

    /** The constant that a property's value stands for, such as {@code BEST_EFFORT} for {@code best-effort}. */
    private static <E extends Enum<E>> E constantOf(Class<E> type, String property) {
        return Enum.valueOf(type, property.toUpperCase(Locale.ROOT).replace('-', '_'));
    }
}
