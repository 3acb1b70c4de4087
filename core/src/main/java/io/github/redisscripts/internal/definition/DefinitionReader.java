package io.github.redisscripts.internal.definition;

import io.github.redisscripts.RedisScript;
import io.github.redisscripts.internal.check.CheckContext;
import io.github.redisscripts.internal.check.DeploymentKind;
import io.github.redisscripts.internal.check.Problem;
import io.github.redisscripts.internal.check.facts.ReplyForm;
import io.github.redisscripts.internal.check.facts.TypedScript;
import io.github.redisscripts.internal.check.rules.Checks;
import io.github.redisscripts.internal.codec.Conversions;
import io.github.redisscripts.internal.codec.arguments.Binder;
import io.github.redisscripts.internal.codec.replies.ReplyDecoder;
import io.github.redisscripts.internal.codec.replies.ResultType;
import io.github.redisscripts.internal.codec.replies.ValueDecoder;
import io.github.redisscripts.internal.contract.BindingContext;
import io.github.redisscripts.internal.contract.ContractReader;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.contract.types.ValueType;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.LuaScript;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.PropertyResolver;
import org.springframework.core.io.Resource;
import org.springframework.core.io.ResourceLoader;
import org.springframework.util.StringUtils;

/**
 * Reads an interface and its scripts, and checks them against each other. A reader is not thread-safe, so each thread
 * takes a {@link #fork}.
 */
public final class DefinitionReader {

    private final Application application;
    private final ScriptFiles files;
    private final ContractReader contracts;
    private final Conversions conversions;
    private final Set<Class<?>> indexed = new HashSet<>();
    private final Map<Resource, Set<String>> namesByFile = new HashMap<>();
    private final Map<Class<?>, List<ReceiptOfDefinition>> finders = new HashMap<>();
    private final Map<Class<?>, List<KeyDefinition>> keys = new HashMap<>();
    private final Object claimant = new Object();
    private boolean keyPrefix;

    public DefinitionReader(
            ResourceLoader resources,
            String location,
            PropertyResolver properties,
            Conversions conversions,
            boolean warningsAsErrors) {
        this(
                new Application(
                        resources,
                        location,
                        properties,
                        warningsAsErrors,
                        new CopyOnWriteArraySet<>(),
                        new RequestScopes()),
                conversions);
    }

    private DefinitionReader(Application application, Conversions conversions) {
        this.application = application;
        this.files = new ScriptFiles(application.resources(), application.location());
        this.contracts = new ContractReader(application.properties()::resolveRequiredPlaceholders);
        this.conversions = conversions;
    }

    /** Another reader for the same application. The two know of each other's interfaces and scopes. */
    public DefinitionReader fork() {
        return new DefinitionReader(application, conversions.fork());
    }

    /**
     * Describes the application, before the first interface is read.
     *
     * @param interfaces all script interfaces, since methods of several interfaces may run one file
     * @param prefix its {@code key-prefix}, if it has one
     */
    public void expect(Collection<Class<?>> interfaces, @Nullable String prefix) {
        application.interfaces().addAll(interfaces);
        keyPrefix = StringUtils.hasLength(prefix);
    }

    /**
     * The definitions of the methods that could be read.
     *
     * @param targets gives the target from the interface's annotation
     */
    public List<Definition> read(Class<?> type, Function<RedisScript, DeploymentKind> targets, ProblemReport report) {
        if (!ContractReader.checkInterface(type, report.declarationOf(type.getSimpleName()))) {
            return List.of();
        }
        application.interfaces().add(type);
        DeploymentKind target = targets.apply(ContractReader.annotationOf(type));
        List<Definition> definitions = ContractReader.scriptMethods(type).stream()
                .flatMap(method -> Stream.ofNullable(read(type, method, target, report)))
                .toList();
        application.scopes().claim(claimant, definitions, report);
        // A method that could not be read may have the scope that a @ReceiptOf names, so those are read only if all
        // methods were.
        boolean complete =
                definitions.size() == ContractReader.scriptMethods(type).size();
        finders.put(type, complete ? readFinders(type, definitions, report) : List.of());
        keys.put(
                type,
                ContractReader.keyMethods(type).stream()
                        .flatMap(method -> Stream.ofNullable(readKey(type, method, definitions, report)))
                        .toList());
        return definitions;
    }

    /**
     * Releases the scopes of the interfaces that this reader has read. They were refused, and must not block other
     * interfaces.
     */
    public void discard() {
        application.scopes().release(claimant);
    }

    /** The {@code @ReceiptOf} methods of an interface that has been read. */
    public List<ReceiptOfDefinition> findersOf(Class<?> type) {
        return finders.getOrDefault(type, List.of());
    }

    private List<ReceiptOfDefinition> readFinders(Class<?> type, List<Definition> scripts, ProblemReport report) {
        List<ReceiptOfDefinition> read = new ArrayList<>();
        for (Method method : ContractReader.receiptMethods(type)) {
            Consumer<String> problems = report.declarationOf(ContractReader.nameOf(type, method));
            String scope = contracts.receiptScopeOf(method, problems);
            Optional.ofNullable(new ReceiptOfReader(type, method, problems).read(scope, scripts))
                    .ifPresent(read::add);
        }
        return read;
    }

    /** The {@code @KeyOf} methods of an interface that has been read. */
    public List<KeyDefinition> keysOf(Class<?> type) {
        return keys.getOrDefault(type, List.of());
    }

    private @Nullable KeyDefinition readKey(
            Class<?> type, Method method, List<Definition> scripts, ProblemReport report) {
        Consumer<String> problems = report.declarationOf(ContractReader.nameOf(type, method));
        MethodContract contract =
                contracts.readKeyOf(type, method, new ScriptBindingContext(null, conversions), problems);
        return contract != null ? KeyDefinition.of(contract, scripts, conversions, problems) : null;
    }

    /**
     * Reports each bean that the interfaces read so far need and the application lacks. Call it after the last
     * interface.
     */
    public void reportMissingBeans(ProblemReport report) {
        conversions
                .takeMissing()
                .forEach((use, problem) -> report.declarationOf(use).accept(problem));
    }

    private @Nullable Definition read(Class<?> type, Method method, DeploymentKind target, ProblemReport report) {
        LuaScript script = files.of(type, method, report);
        if (script == null) {
            // The declarations are still read, so that one start shows all their problems.
            Consumer<String> problems = report.declarationOf(ContractReader.nameOf(type, method));
            MethodContract contract = contracts.read(type, method, problems);
            ResultType.of(contract.result(), conversions, problems);
            return null;
        }
        ProblemReport found = new ProblemReport();
        Definition definition = define(type, method, script, target, found);
        report.addAll(found);
        return definition;
    }

    /** Null if the declarations are wrong. The report must be empty, and takes this method's problems. */
    private @Nullable Definition define(
            Class<?> type, Method method, LuaScript script, DeploymentKind target, ProblemReport report) {
        Consumer<String> problems = report.declarationOf(ContractReader.nameOf(type, method));
        MethodContract declared = contracts.read(type, method, new ScriptBindingContext(script, conversions), problems);
        LayoutCheck.run(declared, script, report);
        ResultType result =
                ReplyForm.resolve(ResultType.of(declared.result(), conversions, problems), script, problems);
        MethodContract contract = declared.withResult(result.spec());
        TypedScript typed = TypedScript.of(contract, script);
        String subject = contract.name() + " (" + script.name() + ")";
        ArgumentNumbers numbers = new ArgumentNumbers(contract, typed, result);
        Binder binder = new Binder(contract, subject, numbers::useOf, conversions, problems);
        ReplyDecoder decoder = new ReplyDecoder(result, subject);
        ConversionCheck conversionCheck = new ConversionCheck(
                contract, result.nodes().stream().map(ValueDecoder::type).toList(), conversions);
        conversionCheck.checkResults(type, problems);
        if (!report.isEmpty()) {
            // Checks against a contract that is incomplete would report faults that are not there.
            return null;
        }
        GuaranteeCheck.run(contract, typed, target, problems);
        GuaranteeCheck.checkRetries(type, contract, report);
        boolean warningsAsErrors = application.warningsAsErrors();
        CheckContext context = new CheckContext(
                target,
                keyPrefix,
                warningsAsErrors,
                (node, name) -> namesDeclaredFor(script.fileOf(node)).contains(name),
                conversions::trialDocument);
        List<Problem> found = new ArrayList<>(Checks.run(contract, typed, decoder, context));
        found.addAll(conversionCheck.unusedConverters(warningsAsErrors ? Problem.Level.ERROR : Problem.Level.WARNING));
        found.forEach(report::add);
        return new Definition(
                contract,
                script,
                subject,
                binder,
                decoder,
                typed.namedResults(),
                target,
                typed.writesNothing(),
                typed.keyspaceCommand(),
                found);
    }

    /** Answers a contract's questions from its script and the application's beans. A {@code @KeyOf} has no script. */
    private record ScriptBindingContext(@Nullable LuaScript script, Conversions conversions) implements BindingContext {

        @Override
        public boolean readsKey(String name, boolean fillable) {
            // An included file may have functions for other scripts, with keys that this method has no parameters for.
            return script != null
                    && script.mentionsOf(Input.KEYS, name).stream().anyMatch(read -> fillable || read.isReachable());
        }

        @Override
        public boolean readsKeysByPosition() {
            return script != null
                    && script.mentionsOf(Input.KEYS.name()).stream()
                            .map(Expression::indexedBy)
                            .anyMatch(index -> index == null || index.spelledKey() == null);
        }

        @Override
        public boolean readsArgument(List<String> path) {
            return script != null && !ArgumentReads.byName(script, path).isEmpty();
        }

        @Override
        public boolean readsByKey(List<String> path, Consumer<String> problems) {
            return script != null && MapUse.isKeyed(ArgumentReads.byName(script, path), script, problems);
        }

        @Override
        public boolean hasConverter(ValueType type) {
            return conversions.writer(type.type()) != null;
        }

        @Override
        public boolean hasParser(ValueType type) {
            return conversions.reader(type.type()) != null;
        }

        @Override
        public ResolvableType suppliedType(String bean) {
            return conversions.suppliedType(bean);
        }
    }

    /**
     * The names that the methods which run a file declare, as {@link CheckContext} spells them. The interfaces are read
     * on first use, since few scripts read a name that their method lacks.
     */
    private Set<String> namesDeclaredFor(Resource file) {
        for (Class<?> type : application.interfaces()) {
            if (!indexed.add(type) || !ContractReader.checkInterface(type, problem -> {})) {
                continue;
            }
            for (Method method : ContractReader.scriptMethods(type)) {
                LuaScript script = files.of(type, method, new ProblemReport());
                if (script != null) {
                    Set<String> names = namesOf(contracts.read(type, method, problem -> {}));
                    script.files()
                            .forEach(run -> namesByFile
                                    .computeIfAbsent(run, unused -> new HashSet<>())
                                    .addAll(names));
                }
            }
        }
        return namesByFile.getOrDefault(file, Set.of());
    }

    private static Set<String> namesOf(MethodContract contract) {
        Set<String> names = new HashSet<>();
        contract.keys().forEach(key -> names.add("KEYS." + key.name()));
        contract.arguments().forEach(argument -> {
            names.add("ARGV." + argument.rootName());
            argument.root()
                    .values()
                    .flatMap(value -> value.path().stream().skip(1))
                    .forEach(step -> names.add("." + step));
        });
        return names;
    }

    /** What all readers of one application share. It is thread-safe. */
    private record Application(
            ResourceLoader resources,
            String location,
            PropertyResolver properties,
            boolean warningsAsErrors,
            Set<Class<?>> interfaces,
            RequestScopes scopes) {}
}
