package io.github.redisscripts.autoconfigure;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.invoke.ApplicationObjects;
import io.github.redisscripts.internal.invoke.ApplicationObjects.NamedConnectionFactory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.Pointcuts;
import org.springframework.aop.target.SimpleBeanTargetSource;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.io.support.SpringFactoriesLoader;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.ClassUtils;

/** Finds connection factories among the application's beans. */
record BeanConnectionFactories(ConfigurableListableBeanFactory beans) {

    private static final String NAME_ONE =
            " Name the one that scripts should use in @RedisScript(connectionFactory = ...).";

    private static final String VALKEY_FACTORY =
            "io.valkey.springframework.data.valkey.connection.ValkeyConnectionFactory";

    /** As {@link ApplicationObjects#connectionFactory}. */
    @Nullable NamedConnectionFactory find(String name, Consumer<String> problems) {
        // Search by the interface, because that is often all that a @Bean method declares.
        Map<String, RedisConnectionFactory> all =
                BeanFactoryUtils.beansOfTypeIncludingAncestors(beans, RedisConnectionFactory.class);
        Object wanted = name.isEmpty() ? defaultAmong(all) : beanNamed(name);
        String found = all.keySet().stream()
                .filter(candidate -> all.get(candidate) == wanted)
                .findFirst()
                .orElse(null);
        if (found == null) {
            problems.accept(whyNone(name, all.keySet()));
            return null;
        }
        String doubt = name.isEmpty() ? doubtAboutDefault(found, all) : null;
        if (doubt != null) {
            problems.accept("RedisTemplate uses '" + found + "', " + doubt + "." + NAME_ONE);
            return null;
        }
        // The scripts' connections must close first, since they may use this factory's event loops.
        beans.registerDependentBean(found, ApplicationScripts.BEAN);
        BootRedis boot = makerOf(found);
        return new NamedConnectionFactory(
                found, requireNonNull(all.get(found)), () -> boot != null ? boot.jedisSslContext(beans) : null);
    }

    /** The bean that Boot's template gets for its parameter {@code RedisConnectionFactory redisConnectionFactory}. */
    private @Nullable Object defaultAmong(Map<String, RedisConnectionFactory> all) {
        return beans.getBeanProvider(RedisConnectionFactory.class).getIfUnique(() -> all.get("redisConnectionFactory"));
    }

    private @Nullable Object beanNamed(String name) {
        return beans.containsBean(name) ? beans.getBean(name) : null;
    }

    /** Why scripts might reach other data than the template does, or than the application meant; or null. */
    private @Nullable String doubtAboutDefault(String name, Map<String, RedisConnectionFactory> all) {
        if (all.get(name) instanceof Advised proxy && mayRoute(proxy)) {
            return "whose proxy or aspect could choose a server or a database for each connection. Scripts open "
                    + "connections of their own, and would bypass it";
        }
        String valkey = valkeyFactory();
        if (valkey != null && makerOf(name) != null && isAtDefaultAddress(all.get(name))) {
            return "which Spring Boot has pointed at its default, localhost:6379, while the application reaches Valkey through '"
                    + valkey
                    + "'. Scripts cannot use that one: set spring.data.redis.host and the like to the same server";
        }
        List<String> lettuce = all.keySet().stream()
                .filter(other ->
                        all.get(other) instanceof LettuceConnectionFactory && !ScopedProxyUtils.isScopedTarget(other))
                .toList();
        return lettuce.size() == 1 && !lettuce.contains(name)
                ? "but the only Lettuce factory is '" + lettuce.get(0) + "', which may be meant for scripts"
                : null;
    }

    /** The name of a connection factory of Spring Data Valkey, or null. */
    private @Nullable String valkeyFactory() {
        ClassLoader loader = beans.getBeanClassLoader();
        return ClassUtils.isPresent(VALKEY_FACTORY, loader)
                ? Stream.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(
                                beans, ClassUtils.resolveClassName(VALKEY_FACTORY, loader)))
                        .findFirst()
                        .orElse(null)
                : null;
    }

    private static boolean isAtDefaultAddress(@Nullable RedisConnectionFactory factory) {
        var standard = new RedisStandaloneConfiguration();
        return factory instanceof LettuceConnectionFactory lettuce
                && !lettuce.isClusterAware()
                && !lettuce.isRedisSentinelAware()
                && lettuce.getHostName().equals(standard.getHostName())
                && lettuce.getPort() == standard.getPort();
    }

    private boolean mayRoute(Advised proxy) {
        // The refresh scope has one factory at a time, and scripts follow its replacement. Any other scope may have a
        // factory for each tenant.
        boolean oneTarget = proxy.getTargetSource() instanceof SimpleBeanTargetSource scoped
                ? Set.of("singleton", "refresh")
                        .contains(beans.getMergedBeanDefinition(scoped.getTargetBeanName())
                                .getScope())
                : proxy.getTargetSource().isStatic();
        Class<?> target = AopUtils.getTargetClass(proxy);
        return !oneTarget
                || Stream.of(proxy.getAdvisors())
                        .anyMatch(advisor -> !ExposeInvocationInterceptor.ADVISOR.equals(advisor)
                                && advisor instanceof PointcutAdvisor advice
                                && Stream.of(RedisConnectionFactory.class.getDeclaredMethods())
                                        .filter(method -> method.getName().endsWith("Connection"))
                                        .anyMatch(method -> Pointcuts.matches(advice.getPointcut(), method, target)));
    }

    /** Whether Spring Boot has created a Lettuce factory, whether or not scripts use it. */
    boolean hasLettuceOfBoot() {
        return Stream.of(beans.getBeanNamesForType(LettuceConnectionFactory.class))
                .anyMatch(name -> makerOf(name) != null);
    }

    private static String whyNone(String name, Set<String> names) {
        if (names.isEmpty()) {
            return "Scripts need a RedisConnectionFactory, and the application has none. Add spring-boot-starter-data-redis, or declare one.";
        }
        return name.isEmpty()
                ? "There are several connection factories: " + String.join(", ", names)
                        + ". Make one @Primary, or name it with @RedisScript(connectionFactory = ...)."
                : "There is no connection factory named '" + name + "', only " + String.join(", ", names) + ".";
    }

    /** Null for a factory that the application declares itself. */
    private @Nullable BootRedis makerOf(String name) {
        String configuration = beans.containsBeanDefinition(name)
                ? beans.getBeanDefinition(name).getFactoryBeanName()
                : null;
        return SpringFactoriesLoader.loadFactories(BootRedis.class, BootRedis.class.getClassLoader()).stream()
                .filter(boot -> configuration != null && configuration.startsWith(boot.packageName()))
                .findFirst()
                .orElse(null);
    }
}
