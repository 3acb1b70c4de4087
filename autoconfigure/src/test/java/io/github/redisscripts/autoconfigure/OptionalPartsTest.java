package io.github.redisscripts.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.servers.RedisServer;
import java.io.File;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

@Tag("any-server")
@Tag("spring")
class OptionalPartsTest {

    /** The application is loaded anew from fewer jars, so that their classes are missing rather than hidden. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "actuator|health|micrometer-(core|metrics)|spring-boot-micrometer|jackson|kotlin",
                "actuator",
                "health|actuator-autoconfigure-3"
            })
    void runsWithoutTheOptionalJars(String absent) throws Exception {
        List<URL> kept = new ArrayList<>();
        String[] all = System.getProperty("java.class.path").split(File.pathSeparator, -1);
        for (String entry : all) {
            if (!Pattern.compile(absent)
                    .matcher(Path.of(entry).getFileName().toString())
                    .find()) {
                kept.add(Path.of(entry).toUri().toURL());
            }
        }
        assertThat(kept).hasSizeLessThan(all.length);

        try (URLClassLoader loader =
                new URLClassLoader(kept.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            ClassLoader own = ClassUtils.overrideThreadContextClassLoader(loader);
            try {
                Method run = loader.loadClass(Bare.class.getName()).getDeclaredMethod("run", int.class);
                ReflectionUtils.makeAccessible(run);

                assertThat(run.invoke(null, RedisServer.shared().port())).isEqualTo(2);
            } finally {
                Thread.currentThread().setContextClassLoader(own);
            }
        }
    }

    @Test
    void backsOffWhollyWhenDisabled() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        RedisScriptsAutoConfiguration.class,
                        RedisScriptsEndpointAutoConfiguration.class,
                        RedisScriptsHealthContributorAutoConfiguration.class,
                        RedisScriptsMetricsAutoConfiguration.class))
                .withUserConfiguration(Scanning.class)
                .withPropertyValues("redis-scripts.enabled=false", "management.endpoints.web.exposure.include=*")
                .run(context -> assertThat(context.getBeansOfType(Object.class).values())
                        .filteredOn(bean -> bean.getClass().getName().startsWith("io.github.redisscripts"))
                        .singleElement()
                        .isInstanceOf(Scanning.class));
    }

    @RedisScriptScan
    static class Scanning {}

    @RedisScript
    interface Clock {
        @Script("classpath:aot/other.lua")
        List<Long> time();
    }

    @EnableAutoConfiguration
    @RedisScriptScan("io.github.redisscripts.none")
    static class Bare {

        static int run(int port) {
            try (ConfigurableApplicationContext context = new SpringApplicationBuilder(Bare.class)
                    .web(WebApplicationType.NONE)
                    .registerShutdownHook(false)
                    .initializers(
                            (AnnotationConfigApplicationContext fresh) -> ScriptScanner.register(Clock.class, fresh))
                    .run(
                            "--spring.data.redis.host=" + RedisServer.HOST,
                            "--spring.data.redis.port=" + port,
                            "--management.endpoints.web.exposure.include=*")) {
                return context.getBean(Clock.class).time().size();
            }
        }
    }
}
