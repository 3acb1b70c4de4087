package io.github.redisscripts.test;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.autoconfigure.RedisScriptsProperties;
import io.github.redisscripts.internal.definition.ProblemReport;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.config.ConfigDataEnvironmentPostProcessor;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.boot.env.RandomValuePropertySource;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.PropertySourcesPropertyResolver;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.util.function.ThrowingSupplier;

/** The application's properties as a build sees them: without the properties that only a deployment sets. */
final class BuildProperties extends PropertySourcesPropertyResolver {

    /** A file to import, or the profile's name, may be among what only the deployment has. */
    private static final Map<String, Object> LENIENT =
            Map.of("spring.config.on-not-found", "ignore", "spring.profiles.validate", "false");

    private final ConfigurableEnvironment environment;
    private final boolean complete;
    private final Set<String> unset = new LinkedHashSet<>();

    /** @param complete whether a {@code ${...}} without a value is an error, and not left to startup */
    BuildProperties(ConfigurableEnvironment environment, boolean complete) {
        super(environment.getPropertySources());
        ConfigurationPropertySources.attach(environment);
        this.environment = environment;
        this.complete = complete;
    }

    /** These properties and no others. */
    static BuildProperties only(Map<String, ?> given) {
        ConfigurableEnvironment environment = new StandardEnvironment() {
            @Override
            protected void customizePropertySources(MutablePropertySources sources) {}
        };
        environment.getPropertySources().addFirst(sourceOf(given));
        return new BuildProperties(environment, true);
    }

    /** What Spring Boot would read, under the given properties. */
    static BuildProperties load(PropertySource<?> given, ClassLoader loader) {
        ConfigurableEnvironment environment = new StandardEnvironment();
        environment.getPropertySources().addFirst(given);
        environment.getPropertySources().addLast(new MapPropertySource("lenient", LENIENT));
        RandomValuePropertySource.addToEnvironment(environment);
        // The overloads that take a loader differ between Spring Boot 3 and 4.
        ClassLoader previous = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(loader);
        try {
            ConfigDataEnvironmentPostProcessor.applyTo(environment);
        } catch (RuntimeException ex) {
            ProblemReport report = new ProblemReport();
            String message = String.valueOf(ex.getMessage()).strip();
            report.error("property", malformedYaml(loader), null, message);
            report.conclude();
        } finally {
            Thread.currentThread().setContextClassLoader(previous);
        }
        return new BuildProperties(environment, false);
    }

    /** The YAML parser's message has the line but not the file, so each file is parsed again by itself. */
    private static String malformedYaml(ClassLoader loader) {
        PathMatchingResourcePatternResolver resources = new PathMatchingResourcePatternResolver(loader);
        for (String pattern : List.of("classpath*:application*.y*ml", "classpath*:config/application*.y*ml")) {
            for (Resource file :
                    ThrowingSupplier.of(() -> resources.getResources(pattern)).get()) {
                try {
                    new YamlPropertySourceLoader().load("", file);
                } catch (IOException | RuntimeException ex) {
                    return file.getDescription();
                }
            }
        }
        return "the application's properties";
    }

    static PropertySource<?> sourceOf(Map<String, ?> given) {
        return new MapPropertySource("given", new HashMap<>(given));
    }

    /** Keeps a {@code ${...}} that is left to startup as it is written. */
    @Override
    public String resolveRequiredPlaceholders(String text) {
        try {
            return super.resolveRequiredPlaceholders(text);
        } catch (IllegalArgumentException ex) {
            if (complete) {
                throw ex;
            }
            // This still throws for a circular reference.
            String partial = resolvePlaceholders(text);
            unset.add(requireNonNull(ex.getMessage()));
            return partial;
        }
    }

    /** Spring's message for each {@code ${...}} that has been left to startup. */
    Set<String> unset() {
        return unset;
    }

    /** A value that is no boolean counts as true here, so that {@link #settings} reports it. */
    boolean isEnabled() {
        try {
            return binder().bind("redis-scripts.enabled", Boolean.class).orElse(true);
        } catch (BindException ex) {
            return true;
        }
    }

    /** @throws BindException for a value that would stop startup */
    RedisScriptsProperties settings() {
        // A value that is left to startup is not bound either, so it must not count as a misspelt property.
        BindHandler knownNames =
                new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter()) {
                    @Override
                    public void onFinish(
                            ConfigurationPropertyName name,
                            Bindable<?> target,
                            BindContext context,
                            @Nullable Object result)
                            throws Exception {
                        onSuccess(name, target, context, name);
                        super.onFinish(name, target, context, result);
                    }
                };
        return binder().bindOrCreate("redis-scripts", Bindable.of(RedisScriptsProperties.class), knownNames);
    }

    /** Whether Spring Boot's own connection factory would be for a Cluster. The nodes' addresses need not be known. */
    boolean hasCluster() {
        Binder binder = Binder.get(environment);
        return !binder.bind("spring.data.redis.sentinel.master", String.class).isBound()
                && !binder.bind("spring.data.redis.cluster.nodes", Bindable.listOf(String.class))
                        .orElseGet(List::of)
                        .isEmpty();
    }

    /** A value that is left to startup is not bound, so its default stays. */
    private Binder binder() {
        return new Binder(ConfigurationPropertySources.get(environment), this::valueOrNull);
    }

    private @Nullable Object valueOrNull(@Nullable Object value) {
        if (!(value instanceof String text)) {
            return value;
        }
        String resolved = resolveRequiredPlaceholders(text);
        return resolved.contains("${") ? null : resolved;
    }
}
