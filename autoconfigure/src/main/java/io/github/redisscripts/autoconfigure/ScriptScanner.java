package io.github.redisscripts.autoconfigure;

import io.github.redisscripts.RedisScript;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.annotation.AnnotatedGenericBeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.annotation.AnnotationBeanNameGenerator;
import org.springframework.context.annotation.AnnotationConfigUtils;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ResourceLoader;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.core.type.classreading.MetadataReader;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;
import org.springframework.util.function.ThrowingSupplier;

/**
 * Registers a bean for each {@code @RedisScript} interface in some packages. An annotated class is taken too, so that
 * it is reported rather than skipped.
 */
final class ScriptScanner extends ClassPathScanningCandidateComponentProvider {

    private final BeanDefinitionRegistry registry;
    private final List<MetadataReader> found = new ArrayList<>();

    private ScriptScanner(Environment environment, ResourceLoader resources, BeanDefinitionRegistry registry) {
        super(false, environment);
        this.registry = registry;
        setResourceLoader(resources);
        addIncludeFilter(new AnnotationTypeFilter(RedisScript.class));
    }

    /**
     * Types with a condition come last, one at a time, because {@code @ConditionalOnBean} may name another script
     * interface.
     */
    private void scan(List<String> packages) {
        packages.forEach(this::findCandidateComponents);
        found.sort(Comparator.comparing(type -> type.getAnnotationMetadata().isAnnotated(Conditional.class.getName())));
        for (MetadataReader type : found) {
            if (ThrowingSupplier.of(() -> super.isCandidateComponent(type)).get()) {
                String name = type.getClassMetadata().getClassName();
                register(ClassUtils.resolveClassName(name, getResourceLoader().getClassLoader()), registry);
            }
        }
    }

    @Override
    protected boolean isCandidateComponent(MetadataReader type) {
        if (type.getAnnotationMetadata().isAnnotated(RedisScript.class.getName())
                && !type.getClassMetadata().isAnnotation()) {
            found.add(type);
        }
        return false;
    }

    @Override
    protected BeanDefinitionRegistry getRegistry() {
        return registry;
    }

    /**
     * The bean is named and marked as a component would be. Where its name is taken, it gets the interface's full name.
     */
    static void register(Class<?> type, BeanDefinitionRegistry registry) {
        AnnotatedBeanDefinition component = new AnnotatedGenericBeanDefinition(type);
        AnnotationConfigUtils.processCommonDefinitionAnnotations(component);
        RootBeanDefinition definition = new RootBeanDefinition(ScriptFactoryBean.class);
        definition.getConstructorArgumentValues().addIndexedArgumentValue(0, type);
        definition.setTargetType(ResolvableType.forClassWithGenerics(ScriptFactoryBean.class, type));
        definition.setPrimary(component.isPrimary());
        definition.setFallback(component.isFallback());
        definition.setDependsOn(component.getDependsOn());
        definition.setDescription(component.getDescription());
        definition.setRole(component.getRole());
        String usualName = AnnotationBeanNameGenerator.INSTANCE.generateBeanName(component, registry);
        for (String name : List.of(usualName, type.getName())) {
            if (!registry.containsBeanDefinition(name)) {
                registry.registerBeanDefinition(name, definition);
                return;
            }
            if (registry.getBeanDefinition(name).getResolvableType().equals(definition.getResolvableType())) {
                return;
            }
        }
    }

    /** Scans the application's packages, unless its own {@link RedisScriptScan} has named other packages. */
    record Automatic(Environment environment, ResourceLoader resources, BeanFactory beans)
            implements ImportBeanDefinitionRegistrar {

        @Override
        public void registerBeanDefinitions(AnnotationMetadata importing, BeanDefinitionRegistry registry) {
            if (AutoConfigurationPackages.has(beans)
                    && !ExplicitScans.byApplication(registry, resources.getClassLoader())) {
                new ScriptScanner(environment, resources, registry).scan(AutoConfigurationPackages.get(beans));
            }
        }
    }

    /** Scans what a {@link RedisScriptScan} names. */
    record Explicit(Environment environment, ResourceLoader resources) implements ImportBeanDefinitionRegistrar {

        @Override
        public void registerBeanDefinitions(AnnotationMetadata importing, BeanDefinitionRegistry registry) {
            if (!OnEnabledCondition.isEnabled(environment)) {
                return;
            }
            RedisScriptScan scan =
                    importing.getAnnotations().get(RedisScriptScan.class).synthesize();
            List<String> packages = Stream.concat(
                            Stream.of(scan.basePackages())
                                    .map(environment::resolveRequiredPlaceholders)
                                    .flatMap(names -> Stream.of(StringUtils.tokenizeToStringArray(names, ",; \t\n"))),
                            Stream.of(scan.basePackageClasses()).map(Class::getPackageName))
                    .toList();
            String home = ClassUtils.getPackageName(importing.getClassName());
            new ScriptScanner(environment, resources, registry).scan(packages.isEmpty() ? List.of(home) : packages);
            ExplicitScans.add(importing.getClassName(), registry);
        }
    }
}
