package io.github.redisscripts.autoconfigure;

import io.github.redisscripts.internal.codec.replies.ResultType;
import io.github.redisscripts.internal.contract.ContractReader;
import io.github.redisscripts.internal.contract.KeySpec;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.contract.types.Creator;
import io.github.redisscripts.internal.contract.types.MethodSignature;
import io.github.redisscripts.internal.contract.types.Property;
import io.github.redisscripts.internal.contract.types.RecordType;
import io.github.redisscripts.internal.contract.types.ValueType;
import io.github.redisscripts.internal.definition.AssumedConversions;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ResolvableType;

/** The hints for an interface's proxy, and for each type that its methods reach by reflection. */
final class InterfaceHints {

    private final RuntimeHints hints;
    private final ReflectionHints reflection;
    private final Set<String> seen = new HashSet<>();

    InterfaceHints(RuntimeHints hints) {
        this.hints = hints;
        this.reflection = hints.reflection();
    }

    void register(Class<?> type) {
        if (!ContractReader.checkInterface(type, problem -> {})) {
            return;
        }
        hints.proxies().registerJdkProxy(type);
        withParents(type);
        Stream.of(type.getMethods())
                .flatMap(method ->
                        Stream.ofNullable(method.isDefault() ? method : MethodSignature.separateBodyOf(method)))
                .forEach(method -> reflection.registerMethod(method, ExecutableMode.INVOKE));
        ContractReader reader = new ContractReader(property -> "");
        for (Method method : ContractReader.abstractMethods(type)) {
            if (KotlinDetector.isKotlinType(method.getDeclaringClass())) {
                function(method);
            }
            MethodSignature signature = MethodSignature.of(type, method);
            IntStream.range(0, signature.parameterCount())
                    .mapToObj(signature::parameter)
                    .forEach(this::value);
            if (ContractReader.receiptMethods(type).contains(method)) {
                value(signature.result());
            } else {
                contract(reader.read(type, method, problem -> {}));
            }
        }
    }

    /** Kotlin's reflection loads the classes in a function's signature by name, and then looks up its method. */
    private void function(Method method) {
        reflection.registerMethod(method, ExecutableMode.INVOKE);
        Stream.concat(Stream.of(method.getGenericParameterTypes()), Stream.of(method.getGenericReturnType()))
                .flatMap(type -> classesIn(ResolvableType.forType(type)))
                .forEach(reflection::registerType);
    }

    private void contract(MethodContract contract) {
        contract.keys().stream().flatMap(key -> key.segments().stream()).forEach(segment -> {
            if (segment instanceof KeySpec.Placeholder placeholder) {
                getters(placeholder);
            }
        });
        // A status type and void are not in the tree of decoders, so the result type is registered separately.
        members(contract.result().value());
        ResultType result = ResultType.of(contract.result(), new AssumedConversions(), problem -> {});
        result.nodes().forEach(node -> members(node.type()));
        contract.result().statuses().stream()
                .flatMap(status -> status.creators().stream())
                .forEach(this::creator);
    }

    private void getters(KeySpec.Placeholder placeholder) {
        Stream.ofNullable(placeholder.elementOf()).forEach(this::getters);
        ValueType owner = placeholder.start();
        for (Property property : placeholder.properties()) {
            // A getter is looked up from the declared type, which may only inherit the getter.
            withParents(owner.raw());
            Stream.ofNullable(property.getter())
                    .forEach(getter -> reflection.registerMethod(getter, ExecutableMode.INVOKE));
            owner = property.type();
            value(owner);
        }
    }

    /** An argument's type, and all that it holds. */
    private void value(ValueType type) {
        if (!seen.add(type.identity())) {
            return;
        }
        members(type);
        Class<?> raw = type.raw();
        RecordType record = type.record();
        if (type.isDocument()) {
            return;
        } else if (record != null) {
            record.components().forEach(component -> value(component.type()));
        } else if (raw.isArray() || Iterable.class == raw || Collection.class.isAssignableFrom(raw)) {
            value(type.element());
        } else if (Map.class.isAssignableFrom(raw)) {
            value(type.mapKey());
            value(type.mapValue());
        } else if (raw == Optional.class) {
            value(type.argument(0));
        }
        type.cases().forEach(this::value);
    }

    /** Registers the members that are used to send a type, or to build it from a reply. */
    private void members(ValueType type) {
        if (type.adapter() != null) {
            type.adapter().classes().forEach(this::kotlin);
        }
        Class<?> raw = type.raw();
        RecordType record = type.record();
        if (type.isDocument()) {
            json(type.type());
        } else if (raw.isEnum()) {
            // The fields carry @Status.
            reflection.registerType(raw, MemberCategory.INVOKE_PUBLIC_METHODS);
            Stream.of(raw.getFields()).forEach(reflection::registerField);
        } else if (record != null) {
            creator(record.creator());
            record.components().stream()
                    .flatMap(component -> Stream.ofNullable(component.getter()))
                    .forEach(getter -> reflection.registerMethod(getter, ExecutableMode.INVOKE));
        } else if (!type.cases().isEmpty()) {
            reflection.registerType(raw);
            type.cases().forEach(this::members);
        } else if (raw.isArray() || Collection.class.isAssignableFrom(raw) || Map.class.isAssignableFrom(raw)) {
            withParents(raw);
        }
    }

    private void creator(Creator creator) {
        reflection.registerType(creator.type(), MemberCategory.INVOKE_DECLARED_CONSTRUCTORS);
        if (KotlinDetector.isKotlinType(creator.type())) {
            kotlin(creator.type());
        }
    }

    /** Kotlin's reflection, and the adapter of a value class, call members that the compiler makes. */
    private void kotlin(Class<?> type) {
        withParents(type);
        reflection.registerType(
                type,
                MemberCategory.INVOKE_DECLARED_CONSTRUCTORS,
                MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS,
                MemberCategory.INVOKE_DECLARED_METHODS,
                MemberCategory.INVOKE_PUBLIC_METHODS);
        Stream.of(type.getFields(), type.getDeclaredFields())
                .flatMap(Stream::of)
                .forEach(reflection::registerField);
    }

    /** Spring's registrar follows properties, but not the cases of a sealed type. */
    private void json(ResolvableType type) {
        classesIn(type).filter(raw -> seen.add("json " + raw.getName())).forEach(raw -> {
            new BindingReflectionHintsRegistrar().registerReflectionHints(reflection, raw);
            if (raw.isSealed()) {
                Stream.of(raw.getPermittedSubclasses())
                        .map(ResolvableType::forClass)
                        .forEach(this::json);
            }
            RecordType record = ValueType.of(raw).record();
            if (record != null) {
                record.components().forEach(component -> json(component.type().type()));
            }
        });
    }

    private void withParents(Class<?> type) {
        reflection.registerType(type);
        Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                .forEach(this::withParents);
    }

    private static Stream<Class<?>> classesIn(ResolvableType type) {
        Set<Class<?>> classes = new HashSet<>();
        collect(type, classes, new HashSet<>());
        return classes.stream();
    }

    // A bound such as T extends Comparable<T> leads back to itself.
    private static void collect(ResolvableType type, Set<Class<?>> classes, Set<Type> visited) {
        classes.add(type.toClass());
        if (visited.add(type.getType())) {
            Stream.of(type.isArray() ? new ResolvableType[] {type.getComponentType()} : type.getGenerics())
                    .forEach(part -> collect(part, classes, visited));
        }
    }
}
