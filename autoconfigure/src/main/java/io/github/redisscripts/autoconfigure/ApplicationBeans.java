package io.github.redisscripts.autoconfigure;

import io.github.redisscripts.ScriptObservationConvention;
import io.github.redisscripts.factory.RedisScriptFactory;
import io.github.redisscripts.internal.codec.ConversionSource;
import io.github.redisscripts.internal.execution.Probe;
import io.github.redisscripts.internal.invoke.ApplicationObjects;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Gives a {@link RedisScriptFactory} the beans of the application. */
final class ApplicationBeans implements ApplicationObjects {

    private final ConfigurableListableBeanFactory beans;
    private final @Nullable Probe probe;

    ApplicationBeans(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        this.probe = beans.getBeanProvider(Probe.class).getIfAvailable();
    }

    @Override
    public @Nullable NamedConnectionFactory connectionFactory(String name, Consumer<String> problems) {
        return new BeanConnectionFactories(beans).find(name, problems);
    }

    @Override
    public ConversionSource conversions() {
        return new BeanConversions(beans);
    }

    @Override
    public ObservationRegistry observationRegistry() {
        return beans.getBeanProvider(ObservationRegistry.class).getIfUnique(() -> ObservationRegistry.NOOP);
    }

    @Override
    public @Nullable ScriptObservationConvention observationConvention() {
        return beans.getBeanProvider(ScriptObservationConvention.class).getIfUnique();
    }

    @Override
    public List<Class<?>> interfaces() {
        return ScriptFactoryBean.interfacesIn(beans);
    }

    @Override
    public @Nullable Probe probe() {
        return probe;
    }
}
