package io.github.redisscripts.autoconfigure;

import io.github.redisscripts.InvalidScriptException;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.factory.ContainerSupport;
import io.github.redisscripts.factory.RedisScriptFactory;
import io.github.redisscripts.factory.RedisScriptFactoryBuilder;
import io.github.redisscripts.internal.contract.ContractReader;
import io.github.redisscripts.internal.definition.ProblemReport;
import io.github.redisscripts.internal.invoke.Batches;
import io.github.redisscripts.internal.invoke.ScriptCatalog;
import io.github.redisscripts.internal.invoke.ScriptProxy;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeansException;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * The application's script interfaces, set up by the builder of a {@link RedisScriptFactory}. No factory is a bean,
 * because it would be a second {@code RedisScripts} beside a mock or the application's own.
 */
final class ApplicationScripts implements AutoCloseable {

    static final String BEAN = "redisScriptsOfApplication";

    private final ConfigurableApplicationContext context;
    private final BeanConnectionFactories connections;
    private final ScriptCatalog catalog;
    private volatile boolean complete;

    ApplicationScripts(ConfigurableApplicationContext context, RedisScriptsProperties properties) {
        this.context = context;
        this.connections = new BeanConnectionFactories(context.getBeanFactory());
        this.catalog = ContainerSupport.catalog(
                context.getBeanFactory(), connections, builder -> configure(builder, properties));
    }

    private RedisScriptFactoryBuilder configure(RedisScriptFactoryBuilder builder, RedisScriptsProperties properties) {
        if (properties.mode() == RedisScriptsProperties.Mode.FUNCTION) {
            builder.functionMode(applicationName());
        }
        return builder.resourceLoader(context)
                .propertyResolver(context.getEnvironment())
                .location(properties.location())
                .target(properties.target())
                .timeout(properties.timeout())
                .maxPending(properties.maxPending())
                .transactionConnections(properties.transactionConnections())
                .keyPrefix(properties.keyPrefix())
                .receiptPrefix(properties.receipts().prefix())
                .allowEviction(properties.receipts().allowEviction())
                .acceptSettings(properties.acceptSettings())
                .slowThreshold(properties.slowThreshold())
                .warningsAsErrors(properties.warningsAsErrors());
    }

    private String applicationName() {
        List<String> packages =
                AutoConfigurationPackages.has(context) ? AutoConfigurationPackages.get(context) : List.of();
        return context.getEnvironment()
                .getProperty("spring.application.name", packages.isEmpty() ? "application" : packages.get(0));
    }

    /**
     * The bean of an interface. It depends on no other bean, so it is never part of a cycle: the interface is read by
     * {@link #createAll}, or by a call that comes before that.
     */
    <T> T beanOf(Class<T> type) {
        boolean canBeProxied = ContractReader.checkInterface(type, problem -> {});
        return canBeProxied ? ScriptProxy.deferred(type, () -> create(type)) : create(type);
    }

    /** Throws {@link InvalidScriptException} with the problems of all the interfaces. */
    ScriptCatalog createAll() {
        ProblemReport report = new ProblemReport();
        MisplacedProperties.check(context.getEnvironment(), report);
        if (connections.hasLettuceOfBoot()) {
            ClientChoice.check(context.getEnvironment(), context.getClassLoader(), report);
        }
        catalog.add(interfaces(), report, added -> {});
        complete = true;
        return catalog;
    }

    RedisScripts redisScripts() {
        return new RedisScripts() {
            @Override
            public <T extends @Nullable Object> List<Outcome<T>> pipeline(
                    List<? extends ScriptCall<? extends T>> calls) {
                return Batches.pipeline(calls);
            }

            @Override
            public <T extends @Nullable Object> List<Outcome<T>> transaction(
                    List<? extends ScriptCall<? extends T>> calls) {
                return Batches.transaction(calls);
            }

            @Override
            public <S> List<S> onEachMaster(Class<S> type) {
                create(type);
                return catalog.onEachMaster(type);
            }
        };
    }

    private List<Class<?>> interfaces() {
        return ScriptFactoryBean.interfacesIn(context.getBeanFactory());
    }

    private <T> T create(Class<T> type) {
        try {
            if (!complete) {
                catalog.expect(interfaces());
            }
            return catalog.proxy(type, added -> {});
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
        catalog.close();
    }
}
