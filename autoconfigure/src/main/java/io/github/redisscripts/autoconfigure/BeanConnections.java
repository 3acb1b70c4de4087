package io.github.redisscripts.autoconfigure;

import io.github.redisscripts.invoke.Connections;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Finds connection factories among the application's beans. */
final class BeanConnections implements Connections {

    private static final String HOW_TO_ADD =
            "Keep lettuce-core on the class path and leave spring.data.redis.client-type unset, "
                    + "or declare a LettuceConnectionFactory bean beside the other.";

    private final ConfigurableListableBeanFactory beans;

    BeanConnections(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public @Nullable Factory find(String name, Consumer<String> problems) {
        // By the general type: a @Bean method often declares no more than that.
        Map<String, RedisConnectionFactory> all =
                BeanFactoryUtils.beansOfTypeIncludingAncestors(beans, RedisConnectionFactory.class);
        List<Factory> lettuce = new ArrayList<>();
        all.forEach((beanName, bean) -> {
            if (bean instanceof LettuceConnectionFactory factory) {
                lettuce.add(new Factory(beanName, factory));
            }
        });
        String names = lettuce.stream().map(Factory::name).collect(Collectors.joining(", "));
        if (lettuce.isEmpty()) {
            String found = all.values().stream()
                    .map(bean -> bean.getClass().getSimpleName())
                    .collect(Collectors.joining(", "));
            problems.accept("Scripts need a LettuceConnectionFactory, and the application has "
                    + (found.isEmpty() ? "none" : "only " + found) + ". " + HOW_TO_ADD);
            return null;
        }
        if (name.isEmpty() && lettuce.size() == 1) {
            return lettuce.get(0);
        }
        Object wanted = name.isEmpty()
                ? beans.getBeanProvider(RedisConnectionFactory.class)
                        .getIfUnique(() -> all.get("redisConnectionFactory"))
                : beans.containsBean(name) ? beans.getBean(name) : null;
        Factory factory = lettuce.stream()
                .filter(candidate -> candidate.bean() == wanted)
                .findFirst()
                .orElse(null);
        if (factory == null) {
            problems.accept(
                    name.isEmpty()
                            ? "There are several connection factories: " + names
                                    + ". Make one @Primary, or name it with @RedisScript(connectionFactory = ...)."
                            : "There is no LettuceConnectionFactory named '" + name + "', only " + names + ".");
        }
        return factory;
    }
}
