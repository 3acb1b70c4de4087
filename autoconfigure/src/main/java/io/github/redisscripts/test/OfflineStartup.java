package io.github.redisscripts.test;

import io.github.redisscripts.RedisScript;
import io.github.redisscripts.autoconfigure.ClientChoice;
import io.github.redisscripts.autoconfigure.MisplacedProperties;
import io.github.redisscripts.autoconfigure.RedisScriptsProperties;
import io.github.redisscripts.factory.RedisScriptFactory;
import io.github.redisscripts.internal.check.DeploymentKind;
import io.github.redisscripts.internal.check.Problem;
import io.github.redisscripts.internal.contract.KeySpec;
import io.github.redisscripts.internal.definition.AssumedConversions;
import io.github.redisscripts.internal.definition.Definition;
import io.github.redisscripts.internal.definition.DefinitionReader;
import io.github.redisscripts.internal.definition.ProblemReport;
import io.github.redisscripts.internal.invoke.ProgramLimits;
import java.util.List;
import java.util.Set;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/**
 * The part of startup that needs neither Redis nor a bean's instance.
 *
 * @param definitions collects the methods that are checked, except those whose declaration or file is wrong
 */
record OfflineStartup(BuildProperties properties, ClassLoader loader, List<Definition> definitions) {

    /** The problems of the interfaces, whether or not the library is enabled. */
    ProblemReport check(List<Class<?>> interfaces, AssumedConversions beans) {
        ProblemReport report = new ProblemReport();
        MisplacedProperties.check(properties, report);
        if (beans.lacks(RedisConnectionFactory.class)) {
            ClientChoice.check(properties, loader, report);
        }
        try {
            read(interfaces, beans, properties.settings()).forEach(report::add);
        } catch (BindException ex) {
            String value = ex.getProperty() != null
                    ? ex.getProperty().getName() + "=" + ex.getProperty().getValue()
                    : ex.getName().toString();
            Throwable cause = NestedExceptionUtils.getMostSpecificCause(ex);
            if (cause instanceof InvalidConfigurationPropertyValueException invalid) {
                report.error(
                        "property",
                        invalid.getName() + "=" + invalid.getValue(),
                        null,
                        String.valueOf(invalid.getReason()));
            } else {
                report.error("property", value, null, String.valueOf(cause.getMessage()));
            }
        }
        String remedy = ". Set it where the application runs. To check its use now, give the checks a value for it.";
        for (String unset : properties.unset()) {
            report.add(new Problem(Problem.Level.WARNING, "property", "left to startup", null, unset + remedy));
        }
        return report;
    }

    private List<Problem> read(List<Class<?>> interfaces, AssumedConversions beans, RedisScriptsProperties settings) {
        DefinitionReader reader = new DefinitionReader(
                new DefaultResourceLoader(loader), settings.location(), properties, beans, settings.warningsAsErrors());
        reader.expect(interfaces, settings.keyPrefix());
        ProblemReport report = new ProblemReport();
        interfaces.forEach(
                type -> definitions.addAll(reader.read(type, annotation -> targetOf(annotation, settings), report)));
        boolean functions = settings.mode() == RedisScriptsProperties.Mode.FUNCTION;
        definitions.forEach(method -> ProgramLimits.check(method, functions, false, report));
        reader.reportMissingBeans(report);
        // An unset property may hold a key's hash tag, so nothing is known of that key's slot.
        List<String> slotsUnknown = definitions.stream()
                .filter(OfflineStartup::hasUnsetKey)
                .map(method -> method.contract().name())
                .toList();
        return report.problems().stream()
                .filter(problem -> !(problem.rule().equals("cross-slot") && slotsUnknown.contains(problem.subject())))
                .toList();
    }

    /** The properties describe only Spring Boot's own connection factory. Any other gets the mildest checks. */
    private DeploymentKind targetOf(RedisScript annotation, RedisScriptsProperties settings) {
        if (settings.target() != RedisScriptFactory.Target.AUTO) {
            return DeploymentKind.valueOf(settings.target().name());
        }
        boolean ofBoot = Set.of("", "redisConnectionFactory").contains(annotation.connectionFactory());
        return ofBoot && properties.hasCluster() ? DeploymentKind.CLUSTER : DeploymentKind.STANDALONE;
    }

    private static boolean hasUnsetKey(Definition method) {
        return method.contract().keys().stream()
                .flatMap(key -> key.segments().stream())
                .anyMatch(segment -> segment instanceof KeySpec.Literal literal
                        && literal.text().contains("${"));
    }
}
