package io.github.redisscripts.test;

import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.InvalidScriptException;
import io.github.redisscripts.autoconfigure.RedisScriptScan;
import io.github.redisscripts.internal.check.Problem;
import io.github.redisscripts.internal.definition.AssumedConversions;
import io.github.redisscripts.internal.definition.ProblemReport;
import io.github.redisscripts.internal.editor.EditorFiles;
import io.github.redisscripts.internal.editor.ExportedScripts;
import io.github.redisscripts.internal.lua.SourceLocation;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import org.springframework.core.type.classreading.MetadataReader;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.ThrowingFunction;
import org.springframework.util.function.ThrowingSupplier;

/**
 * Runs the startup checks with no Redis and no application context, as a program in a build or from a test. It knows
 * the {@code Converter}, {@code RedisSerializer} and {@code Supplier} beans that components and {@code @Bean} methods
 * declare.
 *
 * <pre>
 * java io.github.redisscripts.test.ScriptChecks target/classes --spring.profiles.active=prod
 *
 * &#64;Test
 * void scriptsMatchTheirInterfaces() {
 *     assertThat(ScriptChecks.verifyAll(ShopApplication.class)).isEmpty();
 * }
 * </pre>
 */
public final class ScriptChecks {

    private final ClassLoader loader;
    private final BuildProperties properties;
    private final ApplicationClasses classes;
    private final OfflineStartup startup;

    private ScriptChecks(ClassLoader loader, BuildProperties properties) {
        this.loader = loader;
        this.properties = properties;
        this.classes = new ApplicationClasses(loader, properties);
        this.startup = new OfflineStartup(properties, loader, new ArrayList<>());
    }

    /**
     * Checks every interface in some class folders or jars, under the application's own properties. It prints the
     * problems as a compiler does, and exits with 1 if any is an error.
     *
     * @param arguments the folders, and properties as {@code --name=value}. With {@code --editor=DIR}, it also writes
     *     definitions for the Lua language server and a luacheck configuration there. With {@code --export=DIR}, it
     *     writes each method there as a plain Lua file
     */
    public static void main(String[] arguments) throws IOException {
        // Logback prints all of Spring's debug lines until it is configured.
        LoggingSystem.get(ScriptChecks.class.getClassLoader())
                .setLogLevel(LoggingSystem.ROOT_LOGGER_NAME, LogLevel.WARN);
        if (!run(System.err, arguments)) {
            System.exit(1);
        }
    }

    /** Returns whether there was no error. */
    static boolean run(PrintStream out, String... arguments) throws IOException {
        List<String> folders = Stream.of(arguments)
                .filter(argument -> !argument.startsWith("--"))
                .toList();
        SimpleCommandLinePropertySource options = new SimpleCommandLinePropertySource(arguments);
        String editor = options.getProperty("editor");
        String export = options.getProperty("export");
        if (folders.isEmpty() || "".equals(editor) || "".equals(export)) {
            out.println("Usage: java " + ScriptChecks.class.getName()
                    + " CLASS-FOLDER... [--editor=DIR] [--export=DIR] [--property=value...]");
            return false;
        }
        List<URL> roots = new ArrayList<>();
        for (String folder : folders) {
            Path root = Path.of(folder).toAbsolutePath().normalize();
            if (!Files.isDirectory(root) && !(Files.exists(root) && folder.endsWith(".jar"))) {
                out.println("error: " + root + " is no class folder or jar. Run the checks after the compiler.");
                return false;
            }
            roots.add(root.toUri().toURL());
        }
        try (URLClassLoader loader =
                new URLClassLoader(roots.toArray(URL[]::new), ClassUtils.getDefaultClassLoader())) {
            ScriptChecks checks = new ScriptChecks(loader, BuildProperties.load(options, loader));
            List<MetadataReader> all = roots.stream()
                    .flatMap(root -> checks.classes.in(root).stream())
                    .toList();
            // An application also has the interfaces that it scans in other modules.
            List<MetadataReader> scanned = new ArrayList<>(all);
            all.stream()
                    .filter(type -> ApplicationClasses.has(type, SpringBootConfiguration.class))
                    .forEach(application -> scanned.addAll(checks.scannedBy(application)));
            ProblemReport report =
                    checks.checkAll(String.join(", ", folders), scanned, checks.classes.componentsFrom(all));
            // The files are written despite errors, since the editor helps to mend them.
            if (editor != null) {
                EditorFiles.write(
                        checks.startup.definitions(),
                        ThrowingFunction.of(file -> SourcePaths.of(file, loader)),
                        Path.of(editor));
            }
            report.conclude().forEach(warning -> out.println(warning + "\n"));
            if (export != null) {
                String keyPrefix =
                        requireNonNullElse(checks.properties.settings().keyPrefix(), "");
                ExportedScripts.write(checks.startup.definitions(), keyPrefix, Path.of(export));
            }
            return true;
        } catch (InvalidScriptException ex) {
            out.println(ex.getMessage() + "\n");
            return false;
        }
    }

    /**
     * Checks the interfaces in the application's package, or those that its {@code @RedisScriptScan} names, under the
     * application's own properties.
     *
     * @return the report of each warning
     * @throws InvalidScriptException with every problem, if any is an error
     */
    public static List<String> verifyAll(Class<?> application) {
        return verifyAll(application, Map.of());
    }

    /**
     * As {@link #verifyAll(Class)}, with properties that go before the application's own.
     *
     * @param properties such as {@code spring.profiles.active}
     */
    public static List<String> verifyAll(Class<?> application, Map<String, ?> properties) {
        ClassLoader loader = application.getClassLoader();
        ScriptChecks checks =
                new ScriptChecks(loader, BuildProperties.load(BuildProperties.sourceOf(properties), loader));
        MetadataReader own =
                checks.classes.named(application.getName()).findFirst().orElseThrow();
        return checks.checkAll(
                        application.getSimpleName(), checks.scannedBy(own), checks.classes.componentsFrom(List.of(own)))
                .conclude();
    }

    /**
     * Checks one interface and its scripts under the default properties.
     *
     * @return the report of each warning
     * @throws InvalidScriptException with every problem, if any is an error
     */
    public static List<String> verify(Class<?> scripts) {
        return verify(scripts, Map.of());
    }

    /**
     * Checks one interface and its scripts. It reads no {@code application.properties}, looks for beans from the
     * interface's own folder or jar, and assumes any serializer or supplier that it does not find.
     *
     * @param properties those under {@code redis-scripts}, and those that the annotations use as {@code ${...}}
     * @return the report of each warning
     * @throws InvalidScriptException with every problem, if any is an error
     */
    public static List<String> verify(Class<?> scripts, Map<String, ?> properties) {
        ScriptChecks checks = new ScriptChecks(scripts.getClassLoader(), BuildProperties.only(properties));
        List<MetadataReader> beside =
                checks.classes.in(scripts.getProtectionDomain().getCodeSource().getLocation());
        return checks.check(List.of(scripts), checks.classes.componentsFrom(beside), false)
                .conclude();
    }

    /** The classes among which startup looks for script interfaces. */
    private List<MetadataReader> scannedBy(MetadataReader application) {
        List<MetadataReader> own = List.of(application);
        // A scan that a library's auto-configuration brings does not replace the application's.
        List<MetadataReader> scans = classes.withAllBroughtInBy(own).stream()
                .filter(type -> ApplicationClasses.has(type, RedisScriptScan.class))
                .toList();
        String home = ClassUtils.getPackageName(application.getClassMetadata().getClassName());
        List<MetadataReader> scanned = new ArrayList<>(scans.isEmpty() ? classes.inPackage(home) : List.of());
        classes.componentsFrom(own)
                .forEach(type -> classes.scannedBy(type, RedisScriptScan.class).forEach(scanned::add));
        return scanned;
    }

    private ProblemReport checkAll(
            String subject, List<MetadataReader> scanned, Collection<MetadataReader> components) {
        ProblemReport report = new ProblemReport();
        if (!properties.isEnabled()) {
            report.add(nothingChecked(subject, "redis-scripts.enabled is not true."));
            return report;
        }
        List<Class<?>> interfaces = classes.interfacesAmong(scanned);
        boolean isApplication =
                components.stream().anyMatch(type -> ApplicationClasses.has(type, SpringBootConfiguration.class));
        check(interfaces, components, isApplication).problems().forEach(problem -> report.add(atSource(problem)));
        if (interfaces.isEmpty()) {
            report.add(nothingChecked(subject, "No @RedisScript interface was found."));
        }
        return report;
    }

    private ProblemReport check(List<Class<?>> interfaces, Collection<MetadataReader> components, boolean complete) {
        List<AssumedConversions.Bean> beans =
                components.stream().flatMap(classes::beansOf).toList();
        return startup.check(interfaces, new AssumedConversions(beans, complete, loader));
    }

    private static Problem nothingChecked(String subject, String reason) {
        return new Problem(Problem.Level.WARNING, "nothing-checked", subject, null, reason);
    }

    /** Names the file by the path of its source, which an IDE links to. */
    private Problem atSource(Problem problem) {
        SourceLocation at = problem.location();
        if (at == null) {
            return problem;
        }
        String file =
                ThrowingSupplier.of(() -> SourcePaths.of(at.file(), loader)).get();
        return new Problem(
                problem.level(),
                problem.rule(),
                problem.subject(),
                new SourceLocation(file, at.line(), at.text(), at.column(), at.length()),
                problem.message());
    }
}
