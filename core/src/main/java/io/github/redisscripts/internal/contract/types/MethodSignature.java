package io.github.redisscripts.internal.contract.types;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedMethod;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ObjectUtils;
import org.springframework.util.ReflectionUtils;

/** A method of an interface as its author declared it. For Kotlin, that differs from what Java's reflection shows. */
public final class MethodSignature {

    /** Kotlin adds a hash to the name of a function that takes or returns a value class. */
    private static final Pattern MANGLED = Pattern.compile(".+-[\\w-]{7}");

    private final Class<?> owner;
    private final Method method;
    private final Map<String, TypeUse> variables;
    private final @Nullable KotlinFunction kotlin;

    private MethodSignature(Class<?> owner, Method method) {
        this.owner = owner;
        this.method = method;
        this.variables =
                new HashMap<>(TypeUse.of(owner).as(method.getDeclaringClass()).variables());
        Stream.of(method.getTypeParameters()).forEach(own -> variables.remove(own.getName()));
        this.kotlin = kotlinOf(method);
    }

    /** The owner is the interface that has the method, and may have inherited it. */
    public static MethodSignature of(Class<?> owner, Method method) {
        return new MethodSignature(owner, method);
    }

    /** The method's name in its source. */
    public static String nameOf(Method method) {
        KotlinFunction kotlin = kotlinOf(method);
        return kotlin != null && method.getName().startsWith(kotlin.name() + "-") ? kotlin.name() : method.getName();
    }

    public static boolean hasBody(Method method) {
        return !Modifier.isAbstract(method.getModifiers()) || separateBodyOf(method) != null;
    }

    /**
     * The static method that holds the body of a Kotlin function compiled with {@code -jvm-default=disable}, as was the
     * default before Kotlin 2.2. It takes the receiver first.
     */
    public static @Nullable Method separateBodyOf(Method method) {
        Class<?> declaring = method.getDeclaringClass();
        if (!KotlinDetector.isKotlinType(declaring)) {
            return null;
        }
        Class<?>[] parameters = ObjectUtils.addObjectToArray(method.getParameterTypes(), declaring, 0);
        return Stream.of(declaring.getDeclaredClasses())
                .filter(nested -> nested.getSimpleName().equals("DefaultImpls"))
                .flatMap(bodies -> Stream.ofNullable(ReflectionUtils.findMethod(bodies, method.getName(), parameters)))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable KotlinFunction kotlinOf(Method method) {
        return TypeUse.isKotlin(method.getDeclaringClass()) ? KotlinFunction.of(method) : null;
    }

    /** The continuation of a suspending function is not counted. */
    public int parameterCount() {
        return method.getParameterCount() - (isSuspending() ? 1 : 0);
    }

    /** Null when a Java class was compiled without {@code -parameters}. */
    public @Nullable String parameterName(int index) {
        Parameter parameter = method.getParameters()[index];
        if (parameter.isNamePresent()) {
            return parameter.getName();
        }
        return kotlin != null ? kotlin.parameterName(index) : null;
    }

    public ValueType parameter(int index) {
        Parameter parameter = method.getParameters()[index];
        TypeUse type = kotlin != null
                ? kotlin.parameter(index, variables)
                : TypeUse.of(
                                ResolvableType.forMethodParameter(method, index, owner),
                                parameter.getAnnotatedType(),
                                variables)
                        .with(FormatAnnotations.NONE, TypeUse.isNullable(parameter.getAnnotations()));
        FormatAnnotations format = FormatAnnotations.of(
                new AnnotatedMethod(method).getMethodParameters()[index].getParameterAnnotations());
        return ValueType.of(type.with(format, false));
    }

    /** The type of the result; for a suspending function, the type that the function declares. */
    public ValueType result() {
        TypeUse type = kotlin != null
                ? kotlin.result(variables)
                : TypeUse.of(
                                ResolvableType.forMethodReturnType(method, owner),
                                method.getAnnotatedReturnType(),
                                variables)
                        .with(FormatAnnotations.NONE, TypeUse.returnsNullable(method));
        MergedAnnotations annotations = MergedAnnotations.from(method, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY);
        return ValueType.of(type.with(FormatAnnotations.of(annotations), false));
    }

    public boolean isSuspending() {
        return KotlinDetector.isSuspendingFunction(method);
    }

    /** Whether the method can be understood only through kotlin-reflect, which is not on the class path. */
    public boolean lacksKotlinReflection() {
        return KotlinDetector.isKotlinType(method.getDeclaringClass())
                && !KotlinDetector.isKotlinReflectPresent()
                && (isSuspending() || MANGLED.matcher(method.getName()).matches());
    }
}
