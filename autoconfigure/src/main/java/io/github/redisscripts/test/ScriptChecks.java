package io.github.redisscripts.test;

import io.github.redisscripts.InvalidScriptException;
import io.github.redisscripts.check.Target;
import io.github.redisscripts.definition.AssumedConversions;
import io.github.redisscripts.definition.DefinitionReader;
import io.github.redisscripts.definition.ProblemReport;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.PropertyResolver;
import org.springframework.core.env.PropertySourcesPropertyResolver;
import org.springframework.core.io.DefaultResourceLoader;

/**
 * Runs the startup checks with no Redis and no application context. It cannot see beans, so it assumes that each
 * {@code Converter}, {@code RedisSerializer} and {@code Supplier} that a method needs exists.
 *
 * <pre>
 * &#64;Test
 * void scriptsMatchTheirInterface() {
 *     assertThat(ScriptChecks.verify(FlashSale.class, Map.of("redis-scripts.target", "cluster"))).isEmpty();
 * }
 * </pre>
 */
public final class ScriptChecks {

    private ScriptChecks() {}

    /**
     * Checks an interface and its scripts under the default properties.
     *
     * @return the report of each warning
     * @throws InvalidScriptException with every problem, if any is an error
     */
    public static List<String> verify(Class<?> scripts) {
        return verify(scripts, Map.of());
    }

    /**
     * Checks an interface and its scripts.
     *
     * @param properties {@code redis-scripts.location}, {@code redis-scripts.target},
     *     {@code redis-scripts.warnings-as-errors}, and those that the annotations use as {@code ${...}}
     * @return the report of each warning
     * @throws InvalidScriptException with every problem, if any is an error
     */
    public static List<String> verify(Class<?> scripts, Map<String, ?> properties) {
        MutablePropertySources sources = new MutablePropertySources();
        sources.addFirst(new MapPropertySource("given", new HashMap<>(properties)));
        PropertyResolver resolver = new PropertySourcesPropertyResolver(sources);
        DefinitionReader reader = new DefinitionReader(
                new DefaultResourceLoader(scripts.getClassLoader()),
                resolver.getProperty("redis-scripts.location", "classpath:scripts/"),
                resolver,
                new AssumedConversions(),
                resolver.getProperty("redis-scripts.warnings-as-errors", Boolean.class, false));
        Target target = targetOf(resolver);
        ProblemReport report = new ProblemReport();
        reader.read(scripts, annotation -> target, report);
        return report.conclude();
    }

    private static Target targetOf(PropertyResolver properties) {
        String target = properties.getProperty("redis-scripts.target", "auto");
        return switch (target.toLowerCase(Locale.ROOT)) {
            case "auto" ->
                properties.containsProperty("spring.data.redis.cluster.nodes") ? Target.CLUSTER : Target.STANDALONE;
            case "standalone" -> Target.STANDALONE;
            case "cluster" -> Target.CLUSTER;
            case "proxy" -> Target.PROXY;
            default ->
                throw new IllegalArgumentException(
                        "redis-scripts.target is '" + target + "', but must be auto, standalone, cluster or proxy");
        };
    }
}
