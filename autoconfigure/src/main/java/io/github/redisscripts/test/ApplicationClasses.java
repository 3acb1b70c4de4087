package io.github.redisscripts.test;

import io.github.redisscripts.RedisScript;
import io.github.redisscripts.internal.definition.AssumedConversions;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.AnnotatedGenericBeanDefinition;
import org.springframework.beans.factory.support.SimpleBeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.annotation.AnnotationBeanNameGenerator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Import;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.convert.converter.Converter;
import org.springframework.core.env.PropertyResolver;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.core.type.classreading.CachingMetadataReaderFactory;
import org.springframework.core.type.classreading.MetadataReader;
import org.springframework.core.type.classreading.MetadataReaderFactory;
import org.springframework.core.type.filter.AssignableTypeFilter;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.stereotype.Component;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;
import org.springframework.util.function.ThrowingFunction;
import org.springframework.util.function.ThrowingSupplier;

/** Finds script interfaces and bean declarations in class files. It loads only those classes, and initialises none. */
final class ApplicationClasses {

    private static final List<Class<?>> BEAN_KINDS =
            List.of(Converter.class, RedisSerializer.class, Supplier.class, RedisConnectionFactory.class);

    private final ClassLoader loader;
    private final PropertyResolver properties;
    private final PathMatchingResourcePatternResolver resources;
    private final MetadataReaderFactory readers;

    ApplicationClasses(ClassLoader loader, PropertyResolver properties) {
        this.loader = loader;
        this.properties = properties;
        this.resources = new PathMatchingResourcePatternResolver(loader);
        this.readers = new CachingMetadataReaderFactory(new DefaultResourceLoader(loader));
    }

    /** The classes in a folder or a jar. */
    List<MetadataReader> in(URL root) {
        return matching((root.getPath().endsWith("/") ? root : "jar:" + root + "!/") + "**/*.class");
    }

    List<MetadataReader> inPackage(String name) {
        String path = ClassUtils.convertClassNameToResourcePath(name);
        return matching("classpath*:" + (path.isEmpty() ? "" : path + "/") + "**/*.class");
    }

    /** The class of this name, if it is on the class path. */
    Stream<MetadataReader> named(String name) {
        return Stream.of(resources.getResource(
                        "classpath:" + ClassUtils.convertClassNameToResourcePath(name) + ".class"))
                .filter(Resource::exists)
                .map(ThrowingFunction.of(readers::getMetadataReader));
    }

    /** The classes in the packages that a {@code @ComponentScan} or a {@code @RedisScriptScan} on this class names. */
    Stream<MetadataReader> scannedBy(MetadataReader type, Class<? extends Annotation> scan) {
        return type.getAnnotationMetadata().getAnnotations().stream(scan)
                .flatMap(annotation -> {
                    List<String> packages = Stream.concat(
                                    Stream.of(annotation.getStringArray("basePackages"))
                                            .map(properties::resolvePlaceholders)
                                            .flatMap(names ->
                                                    Stream.of(StringUtils.tokenizeToStringArray(names, ",; "))),
                                    Stream.of(annotation.getStringArray("basePackageClasses"))
                                            .map(ClassUtils::getPackageName))
                            .toList();
                    return packages.isEmpty() ? Stream.of(ClassUtils.getPackageName(nameOf(type))) : packages.stream();
                })
                .flatMap(name -> inPackage(name).stream());
    }

    /** In startup's order. A class that carries the annotation is taken too, so that it is reported. */
    List<Class<?>> interfacesAmong(List<MetadataReader> classes) {
        return classes.stream()
                .filter(type ->
                        has(type, RedisScript.class) && !type.getClassMetadata().isAnnotation())
                .map(ApplicationClasses::nameOf)
                .distinct()
                .sorted()
                .<Class<?>>map(name -> ClassUtils.resolveClassName(name, loader))
                .toList();
    }

    /**
     * The components among the classes, what they scan and import, and the auto-configurations of libraries. Conditions
     * and profiles are taken as met, since they may be where the application runs.
     */
    Collection<MetadataReader> componentsFrom(List<MetadataReader> classes) {
        List<MetadataReader> pending = new ArrayList<>();
        classes.stream().filter(ApplicationClasses::isComponent).forEach(pending::add);
        ImportCandidates.load(AutoConfiguration.class, loader).getCandidates().stream()
                .flatMap(this::outsideSpring)
                .forEach(pending::add);
        return withAllBroughtInBy(pending);
    }

    /** The components, with all that they scan, import or nest. */
    Collection<MetadataReader> withAllBroughtInBy(Collection<MetadataReader> components) {
        Map<String, MetadataReader> found = new LinkedHashMap<>();
        for (Deque<MetadataReader> pending = new ArrayDeque<>(components); !pending.isEmpty(); ) {
            MetadataReader type = pending.remove();
            if (found.putIfAbsent(nameOf(type), type) == null) {
                broughtInBy(type).forEach(pending::add);
            }
        }
        return found.values();
    }

    private Stream<MetadataReader> broughtInBy(MetadataReader type) {
        AnnotationMetadata metadata = type.getAnnotationMetadata();
        Stream<MetadataReader> imported = metadata.getAnnotations().stream(Import.class)
                .flatMap(annotation -> Stream.of(annotation.getStringArray(MergedAnnotation.VALUE)))
                .flatMap(this::outsideSpring);
        Stream<MetadataReader> nested =
                Stream.of(metadata.getMemberClassNames()).flatMap(this::named);
        return Stream.concat(
                imported,
                Stream.concat(nested, scannedBy(type, ComponentScan.class)).filter(ApplicationClasses::isComponent));
    }

    /** The beans of the kinds that scripts use which a component is, or has {@code @Bean} methods for. */
    Stream<AssumedConversions.Bean> beansOf(MetadataReader component) {
        try {
            List<AssumedConversions.Bean> beans = new ArrayList<>();
            if (isOfABeanKind(component)) {
                String name = AnnotationBeanNameGenerator.INSTANCE.generateBeanName(
                        new AnnotatedGenericBeanDefinition(component.getAnnotationMetadata()),
                        new SimpleBeanDefinitionRegistry());
                beans.add(new AssumedConversions.Bean(name, ResolvableType.forClass(load(component))));
            }
            if (hasBeanMethods(component)) {
                Class<?> type = load(component);
                ReflectionUtils.doWithMethods(type, method -> beans.addAll(beansOf(method, type)));
            }
            return beans.stream();
        } catch (ClassNotFoundException | LinkageError | TypeNotPresentException | IllegalStateException ex) {
            // The class needs an optional library that is absent, so startup skips the class too.
            return Stream.empty();
        }
    }

    private static List<AssumedConversions.Bean> beansOf(Method method, Class<?> owner) {
        if (BEAN_KINDS.stream().noneMatch(kind -> kind.isAssignableFrom(method.getReturnType()))) {
            return List.of();
        }
        return MergedAnnotations.from(method).stream(Bean.class)
                // Spring Boot creates its own connection factory beside a factory that is not a default candidate.
                .filter(bean -> bean.getBoolean("defaultCandidate")
                        || !RedisConnectionFactory.class.isAssignableFrom(method.getReturnType()))
                .map(bean -> bean.getStringArray("name"))
                .flatMap(names -> names.length > 0 ? Stream.of(names) : Stream.of(method.getName()))
                .map(name -> new AssumedConversions.Bean(name, ResolvableType.forMethodReturnType(method, owner)))
                .toList();
    }

    private boolean isOfABeanKind(MetadataReader type) {
        return BEAN_KINDS.stream()
                .anyMatch(kind -> ThrowingSupplier.of(() -> new AssignableTypeFilter(kind).match(type, readers))
                        .get());
    }

    private boolean hasBeanMethods(MetadataReader type) {
        return type.getAnnotationMetadata().hasAnnotatedMethods(Bean.class.getName())
                || Stream.ofNullable(type.getClassMetadata().getSuperClassName())
                        .flatMap(this::outsideSpring)
                        .anyMatch(this::hasBeanMethods);
    }

    /** Spring and the JDK declare none of the beans that scripts use, and are most of what there is to read. */
    private Stream<MetadataReader> outsideSpring(String name) {
        return name.startsWith("org.springframework.") || name.startsWith("java.") ? Stream.empty() : named(name);
    }

    static boolean has(MetadataReader type, Class<?> annotation) {
        return type.getAnnotationMetadata().isAnnotated(annotation.getName());
    }

    private static boolean isComponent(MetadataReader type) {
        return type.getClassMetadata().isConcrete()
                && !type.getAnnotationMetadata().isAnnotated("org.springframework.boot.test.context.TestComponent")
                && (has(type, Component.class) || type.getAnnotationMetadata().isAnnotated("jakarta.inject.Named"));
    }

    private Class<?> load(MetadataReader type) throws ClassNotFoundException {
        return ClassUtils.forName(nameOf(type), loader);
    }

    private static String nameOf(MetadataReader type) {
        return type.getClassMetadata().getClassName();
    }

    private List<MetadataReader> matching(String pattern) {
        return Stream.of(ThrowingSupplier.of(() -> resources.getResources(pattern))
                        .get())
                .map(ThrowingFunction.of(readers::getMetadataReader))
                .toList();
    }
}
