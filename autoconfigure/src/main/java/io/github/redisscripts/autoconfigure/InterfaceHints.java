package io.github.redisscripts.autoconfigure;

import io.github.redisscripts.contract.ArgumentSpec;
import io.github.redisscripts.contract.ContractReader;
import io.github.redisscripts.contract.KeySpec;
import io.github.redisscripts.contract.MethodContract;
import io.github.redisscripts.contract.StatusSpec;
import io.github.redisscripts.contract.ValueType;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.aot.hint.RuntimeHints;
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
                .filter(Method::isDefault)
                .forEach(method -> reflection.registerMethod(method, ExecutableMode.INVOKE));
        ContractReader reader = new ContractReader(property -> "");
        ContractReader.scriptMethods(type).forEach(method -> contract(reader.read(type, method, problem -> {})));
    }

    private void contract(MethodContract contract) {
        contract.keys().stream().flatMap(key -> key.segments().stream()).forEach(segment -> {
            if (segment instanceof KeySpec.Placeholder placeholder) {
                getters(placeholder);
            }
        });
        contract.arguments().stream().filter(ArgumentSpec::json).forEach(argument -> json(argument.valueType()));
        value(contract.result().value());
        for (StatusSpec status : contract.result().statuses()) {
            if (status instanceof StatusSpec.Raised raised) {
                exception(raised.exception());
            }
        }
    }

    private void getters(KeySpec.Placeholder placeholder) {
        if (placeholder.getters().isEmpty()) {
            return;
        }
        // A getter is looked up from the declared type, which need not be the one that has it.
        classesIn(placeholder.input().type()).forEach(this::withParents);
        for (Method getter : placeholder.getters()) {
            reflection.registerMethod(getter, ExecutableMode.INVOKE);
            withParents(getter.getReturnType());
        }
    }

    private void value(ValueType type) {
        if (type.json()) {
            json(type.type());
            return;
        }
        if (!seen.add(type.type().toString())) {
            return;
        }
        Class<?> raw = type.raw();
        if (raw.isEnum()) {
            // The fields carry @Status.
            reflection.registerType(raw, MemberCategory.ACCESS_PUBLIC_FIELDS, MemberCategory.INVOKE_PUBLIC_METHODS);
        } else if (raw.isRecord()) {
            reflection.registerType(raw, MemberCategory.INVOKE_DECLARED_CONSTRUCTORS);
            for (RecordComponent component : raw.getRecordComponents()) {
                reflection.registerMethod(component.getAccessor(), ExecutableMode.INVOKE);
                value(type.component(component));
            }
        } else if (raw.isInterface() && raw.isSealed()) {
            reflection.registerType(raw);
            Stream.of(raw.getPermittedSubclasses()).map(type::subtype).forEach(this::value);
        } else if (raw.isArray()) {
            reflection.registerType(raw);
            value(type.element());
        } else {
            IntStream.range(0, raw.getTypeParameters().length)
                    .mapToObj(type::argument)
                    .forEach(this::value);
        }
    }

    private void exception(Class<?> type) {
        reflection.registerType(type, MemberCategory.INVOKE_DECLARED_CONSTRUCTORS);
        Stream.of(type.getDeclaredConstructors())
                .flatMap(constructor -> Stream.of(constructor.getParameters()))
                .map(ValueType::of)
                .forEach(this::value);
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
            if (raw.isRecord()) {
                Stream.of(raw.getRecordComponents())
                        .forEach(component -> json(ResolvableType.forType(component.getGenericType())));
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
