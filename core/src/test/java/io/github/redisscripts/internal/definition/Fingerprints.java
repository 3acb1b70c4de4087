package io.github.redisscripts.internal.definition;

import io.github.redisscripts.internal.check.DeploymentKind;
import io.github.redisscripts.internal.codec.Conversions;
import io.github.redisscripts.internal.codec.JsonOnlyConversions;
import io.github.redisscripts.internal.codec.arguments.Binder;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.io.DefaultResourceLoader;

/** Binds calls of methods whose first parameter is their {@code @RequestId}, with no Redis. */
final class Fingerprints {

    private final List<Definition> definitions;

    Fingerprints(Class<?> type) {
        this(type, new JsonOnlyConversions());
    }

    Fingerprints(Class<?> type, Conversions conversions) {
        ProblemReport report = new ProblemReport();
        definitions = new DefinitionReader(
                        new DefaultResourceLoader(), "", new StandardEnvironment(), conversions, false)
                .read(type, annotation -> DeploymentKind.STANDALONE, report);
        report.conclude();
    }

    Binder.Bound bind(String method, Object... parameters) {
        return definitions.stream()
                .filter(definition -> definition.contract().name().endsWith("." + method))
                .findFirst()
                .orElseThrow()
                .binder()
                .bind(Stream.concat(Stream.of("id"), Stream.of(parameters)).toArray());
    }

    String of(String method, Object... parameters) {
        return HexFormat.of().formatHex(bind(method, parameters).identity().fingerprint());
    }
}
