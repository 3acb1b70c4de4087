package io.github.redisscripts.autoconfigure;

import io.github.redisscripts.Script;
import io.github.redisscripts.internal.definition.ScriptFiles;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.TypeReference;
import org.springframework.beans.factory.aot.BeanRegistrationAotContribution;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.support.RegisteredBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.core.type.classreading.SimpleMetadataReaderFactory;
import org.springframework.util.function.ThrowingFunction;
import org.springframework.util.function.ThrowingSupplier;

/** Registers what a script interface needs in a native image. Its problems are left to the report at startup. */
final class ScriptAotProcessor implements BeanRegistrationAotProcessor {

    @Override
    public @Nullable BeanRegistrationAotContribution processAheadOfTime(RegisteredBean bean) {
        if (bean.getBeanClass() != ScriptFactoryBean.class) {
            return null;
        }
        Class<?> type = bean.getBeanType().getGeneric(0).toClass();
        String location = Binder.get(bean.getBeanFactory().getBean(Environment.class))
                .bindOrCreate("redis-scripts", RedisScriptsProperties.class)
                .location();
        return (generation, code) -> {
            RuntimeHints hints = generation.getRuntimeHints();
            registerLibrary(hints);
            registerFiles(type, location, hints);
            new InterfaceHints(hints).register(type);
        };
    }

    private static void registerLibrary(RuntimeHints hints) {
        // The table of commands that the checks read.
        hints.resources().registerPattern("io/github/redisscripts/internal/lua/commands/commands.txt");

        // The Lua that goes around a script.
        hints.resources().registerPattern("io/github/redisscripts/internal/program/*.lua");
        hints.resources().registerPattern("io/github/redisscripts/internal/definition/*.lua");

        // Every annotation of the library.
        var files = new PathMatchingResourcePatternResolver(Script.class.getClassLoader());
        var readers = new SimpleMetadataReaderFactory(files);
        Stream.of(ThrowingSupplier.of(() -> files.getResources("classpath*:io/github/redisscripts/*.class"))
                        .get())
                .map(ThrowingFunction.of(file -> readers.getMetadataReader(file).getClassMetadata()))
                .filter(type -> type.isAnnotation())
                .map(type -> TypeReference.of(type.getClassName()))
                .forEach(type -> hints.reflection().registerType(type, MemberCategory.INVOKE_PUBLIC_METHODS));
        // A method without @Script is given a synthesized one.
        hints.proxies().registerJdkProxy(Script.class);
    }

    private static void registerFiles(Class<?> type, String location, RuntimeHints hints) {
        new ScriptFiles(new DefaultResourceLoader(type.getClassLoader()), location)
                .allOf(type).stream()
                        .filter(ClassPathResource.class::isInstance)
                        .forEach(hints.resources()::registerResource);
    }
}
