package io.github.redisscripts.autoconfigure;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.RedisScript;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ResourceLoader;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Registers a bean for each {@code @RedisScript} interface in some packages. */
abstract class ScriptScanner implements ImportBeanDefinitionRegistrar {

    final Environment environment;
    final ResourceLoader resources;

    ScriptScanner(Environment environment, ResourceLoader resources) {
        this.environment = environment;
        this.resources = resources;
    }

    final void scan(List<String> packages, BeanDefinitionRegistry registry) {
        ClassPathScanningCandidateComponentProvider scanner =
                new ClassPathScanningCandidateComponentProvider(false, environment) {
                    @Override
                    protected boolean isCandidateComponent(AnnotatedBeanDefinition definition) {
                        // A class that carries the annotation is taken too, so that it is reported rather than skipped.
                        return !definition.getMetadata().isAnnotation();
                    }
                };
        scanner.setResourceLoader(resources);
        scanner.addIncludeFilter(new AnnotationTypeFilter(RedisScript.class));
        for (String name : packages) {
            for (BeanDefinition found : scanner.findCandidateComponents(name)) {
                register(
                        ClassUtils.resolveClassName(
                                requireNonNull(found.getBeanClassName()), resources.getClassLoader()),
                        registry);
            }
        }
    }

    /** The bean is named as a component would be, or by its full name where that is taken. */
    static void register(Class<?> type, BeanDefinitionRegistry registry) {
        RootBeanDefinition definition = new RootBeanDefinition(ScriptFactoryBean.class);
        definition.getConstructorArgumentValues().addIndexedArgumentValue(0, type);
        definition.setTargetType(ResolvableType.forClassWithGenerics(ScriptFactoryBean.class, type));
        for (String name : List.of(StringUtils.uncapitalizeAsProperty(ClassUtils.getShortName(type)), type.getName())) {
            if (!registry.containsBeanDefinition(name)) {
                registry.registerBeanDefinition(name, definition);
                return;
            }
            if (registry.getBeanDefinition(name).getResolvableType().equals(definition.getResolvableType())) {
                return;
            }
        }
    }

    /** Scans the application's packages, unless its own {@link RedisScriptScan} has named others. */
    static final class Automatic extends ScriptScanner {

        private final BeanFactory beans;

        Automatic(Environment environment, ResourceLoader resources, BeanFactory beans) {
            super(environment, resources);
            this.beans = beans;
        }

        @Override
        public void registerBeanDefinitions(AnnotationMetadata importing, BeanDefinitionRegistry registry) {
            if (AutoConfigurationPackages.has(beans)
                    && !ExplicitScans.byApplication(registry, resources.getClassLoader())) {
                scan(AutoConfigurationPackages.get(beans), registry);
            }
        }
    }

    /** Scans what a {@link RedisScriptScan} names. */
    static final class Explicit extends ScriptScanner {

        Explicit(Environment environment, ResourceLoader resources) {
            super(environment, resources);
        }

        @Override
        public void registerBeanDefinitions(AnnotationMetadata importing, BeanDefinitionRegistry registry) {
            if (!environment.getProperty("redis-scripts.enabled", Boolean.class, true)) {
                return;
            }
            RedisScriptScan scan =
                    importing.getAnnotations().get(RedisScriptScan.class).synthesize();
            List<String> packages = Stream.concat(
                            Stream.of(scan.basePackages()).map(environment::resolveRequiredPlaceholders),
                            Stream.of(scan.basePackageClasses()).map(Class::getPackageName))
                    .toList();
            scan(
                    packages.isEmpty() ? List.of(ClassUtils.getPackageName(importing.getClassName())) : packages,
                    registry);
            ExplicitScans.add(importing.getClassName(), registry);
        }
    }
}
