package io.github.redisscripts.autoconfigure;

import io.github.redisscripts.InvalidScriptException;
import io.github.redisscripts.factory.RedisScriptFactory;
import io.github.redisscripts.internal.contract.ContractReader;
import io.github.redisscripts.internal.definition.ProblemReport;
import io.github.redisscripts.internal.invoke.ApplicationObjects;
import io.github.redisscripts.internal.invoke.ScriptCatalog;
import io.github.redisscripts.internal.invoke.ScriptProxy;
import java.util.List;
import org.springframework.beans.BeansException;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.ConfigurableApplicationContext;

/** The application's {@link RedisScriptFactory}, and the steps in which startup uses it. */
final class ApplicationScripts implements AutoCloseable {

    static final String BEAN = "redisScriptsOfApplication";

    private final ConfigurableApplicationContext context;
    private final ApplicationObjects objects;
    private final RedisScriptFactory factory;

    ApplicationScripts(ConfigurableApplicationContext context, RedisScriptsProperties properties) {
        this.context = context;
        this.objects = new ApplicationBeans(context.getBeanFactory());
        this.factory = properties
                .applyTo(RedisScriptFactory.builder(), applicationName())
                .container(objects)
                .resourceLoader(context)
                .propertyResolver(context.getEnvironment())
                // Scripts are loaded once all beans exist, since a bean may start the server.
                .preload(RedisScriptFactory.Preload.OFF)
                .build();
    }

    private String applicationName() {
        List<String> packages =
                AutoConfigurationPackages.has(context) ? AutoConfigurationPackages.get(context) : List.of();
        return context.getEnvironment()
                .getProperty("spring.application.name", packages.isEmpty() ? "application" : packages.get(0));
    }

    RedisScriptFactory factory() {
        return factory;
    }

    /**
     * The bean of an interface. It depends on no other bean, so it is never part of a cycle. The interface is read by
     * {@link #createAll}, or by a call that comes earlier.
     */
    <T> T beanOf(Class<T> type) {
        boolean canBeProxied = ContractReader.checkInterface(type, problem -> {});
        return canBeProxied ? ScriptProxy.deferred(type, () -> create(type)) : create(type);
    }

    /** Reads all interfaces, and throws {@link InvalidScriptException} with all their problems. */
    ScriptCatalog createAll() {
        ProblemReport report = new ProblemReport();
        MisplacedProperties.check(context.getEnvironment(), report);
        if (new BeanConnectionFactories(context.getBeanFactory()).hasLettuceOfBoot()) {
            ClientChoice.check(context.getEnvironment(), context.getClassLoader(), report);
        }
        factory.catalog().add(objects.interfaces(), report, added -> {});
        return factory.catalog();
    }

    private <T> T create(Class<T> type) {
        try {
            return factory.create(type);
        } catch (InvalidScriptException ex) {
            // Startup ends here, so the report should have the problems of the other interfaces too.
            try {
                createAll();
            } catch (BeansException notYetAvailable) {
                ex.addSuppressed(notYetAvailable);
            }
            throw ex;
        }
    }

    @Override
    public void close() {
        factory.close();
    }
}
