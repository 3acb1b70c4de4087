package io.github.redisscripts.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.autoconfigure.scanned.ScannedApplication;
import io.github.redisscripts.autoconfigure.unscanned.Outside;
import io.github.redisscripts.servers.RedisServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Import;

@Tag("any-server")
@Tag("spring")
class LibraryScanTest {

    @AutoConfigurationPackage(basePackageClasses = ScannedApplication.class)
    static class Application {}

    @AutoConfiguration(before = RedisScriptsAutoConfiguration.class)
    @RedisScriptScan(basePackageClasses = Outside.class)
    static class Early {}

    @AutoConfiguration(after = RedisScriptsAutoConfiguration.class)
    @RedisScriptScan(basePackageClasses = Outside.class)
    static class Late {}

    @AutoConfiguration(before = RedisScriptsAutoConfiguration.class)
    @Import(Imported.class)
    static class Importing {}

    @RedisScriptScan(basePackageClasses = Outside.class)
    static class Imported {}

    @ParameterizedTest
    @ValueSource(classes = {Early.class, Late.class, Importing.class})
    void scanOfAnAutoConfigurationAddsToTheApplicationsPackages(Class<?> library) {
        new ApplicationContextRunner()
                .withPropertyValues(
                        "spring.data.redis.client-type=lettuce",
                        "spring.data.redis.host=" + RedisServer.HOST,
                        "spring.data.redis.port=" + RedisServer.shared().port())
                .withUserConfiguration(Application.class)
                .withConfiguration(AutoConfigurations.of(
                        DataRedisAutoConfiguration.class, RedisScriptsAutoConfiguration.class, library))
                .run(context -> {
                    assertThat(context).hasSingleBean(ScannedApplication.answersType());
                    assertThat(context.getBean(Outside.class).answer()).isEqualTo(42);
                });
    }
}
