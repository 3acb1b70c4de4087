package io.github.redisscripts.autoconfigure;

import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.factory.RedisScriptFactory;
import io.github.redisscripts.internal.client.settings.FactoryHints;
import io.github.redisscripts.internal.invoke.ScriptCatalog;
import io.github.redisscripts.internal.invoke.ScriptLoader;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;

/**
 * Provides each {@code @RedisScript} interface, and {@link RedisScripts}, as a bean.
 *
 * <pre>
 * new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(RedisScriptsAutoConfiguration.class))
 * </pre>
 */
@AutoConfiguration(afterName = "org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration")
@Conditional(OnEnabledCondition.class)
@EnableConfigurationProperties(RedisScriptsProperties.class)
@Import(ScriptScanner.Automatic.class)
@ImportRuntimeHints(FactoryHints.class)
public final class RedisScriptsAutoConfiguration {

    RedisScriptsAutoConfiguration() {}

    @Bean(ApplicationScripts.BEAN)
    ApplicationScripts redisScriptsOfApplication(
            ConfigurableApplicationContext context, RedisScriptsProperties properties) {
        return new ApplicationScripts(context, properties);
    }

    @Bean
    ScriptCatalog redisScriptCatalog(ApplicationScripts scripts) {
        return scripts.createAll();
    }

    /** A bean of this type is created under lazy initialisation too, so the checks always run at startup. */
    @Bean
    SmartInitializingSingleton redisScriptPreload(ScriptCatalog catalog, RedisScriptsProperties properties) {
        return () -> {
            if (properties.preload() != RedisScriptFactory.Preload.OFF) {
                ScriptLoader.run(catalog.deployments(), properties.preload() == RedisScriptFactory.Preload.REQUIRED);
            }
        };
    }

    /** {@link ApplicationScripts} closes the factory, since this bean may be replaced. */
    @Bean(destroyMethod = "")
    @ConditionalOnMissingBean
    RedisScripts redisScripts(ApplicationScripts scripts) {
        return scripts.factory();
    }
}
