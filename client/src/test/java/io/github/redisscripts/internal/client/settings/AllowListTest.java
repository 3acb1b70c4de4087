package io.github.redisscripts.internal.client.settings;

import static io.github.redisscripts.internal.client.settings.AllowList.CLIENTS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisURI;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import java.io.IOException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.redisson.config.Config;
import org.redisson.config.EqualJitterDelay;
import org.redisson.config.SingleServerConfig;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.ReflectionUtils;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.JedisClientConfig;

@Tag("any-server")
@Tag("lettuce")
@Tag("spring")
class AllowListTest {

    static Set<String> types() {
        return CLIENTS.typeNames();
    }

    /** When a new version of a client fails this, read what the name does, and give it a verdict in settings.txt. */
    @ParameterizedTest
    @MethodSource("types")
    void everySettingAndOverridableMethodHasAVerdict(String typeName) throws ClassNotFoundException {
        Class<?> type = Class.forName(typeName);
        Stream<? extends Member> settings =
                type.isInterface() ? AllowList.gettersOf(type).stream() : AllowList.fieldsOf(type).stream();
        Stream<Method> methods = CLIENTS.isRunning(type)
                ? Stream.concat(Stream.of(type.getMethods()), Stream.of(ReflectionUtils.getAllDeclaredMethods(type)))
                        .filter(AllowList::needsVerdict)
                : Stream.empty();

        assertThat(Stream.concat(settings, methods).map(Member::getName).distinct())
                .isNotEmpty()
                .filteredOn(name -> CLIENTS.verdictOn(type, name) == null)
                .as("names of %s with no verdict", typeName)
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("types")
    void nativeImageCanReadEveryListedType(String typeName) throws ClassNotFoundException {
        RuntimeHints hints = new RuntimeHints();
        new FactoryHints().registerHints(hints, getClass().getClassLoader());

        assertThat(hints).matches(RuntimeHintsPredicates.resource().forResource(AllowList.FILE.getPath()));
        assertThat(AllowList.fieldsOf(Class.forName(typeName)))
                .allMatch(field ->
                        RuntimeHintsPredicates.reflection().onFieldAccess(field).test(hints));
    }

    @Test
    void subclassWhoseMethodsANativeImageHidesIsRefused() {
        class Hidden {}

        assertThat(AllowList.methodsOf(Hidden.class, false)).isEmpty();
        assertThatThrownBy(() -> AllowList.methodsOf(Hidden.class, true))
                .isInstanceOf(UnreadableFactoryException.class)
                .hasMessageContaining("Register its declared methods");
    }

    /** The list as it would be if a newer client had brought this name. */
    private static AllowList without(String name) throws IOException {
        return new AllowList(AllowList.FILE.getContentAsString(UTF_8).replaceAll(" " + name + "\\b", ""));
    }

    private static void assertOnlyTheChangeIsRefused(String setting, Runnable unchanged, Runnable changed) {
        assertThatCode(unchanged::run).doesNotThrowAnyException();
        assertThatThrownBy(changed::run)
                .isInstanceOf(UnreadableFactoryException.class)
                .hasMessageContaining("sets " + setting);
    }

    @Test
    void unknownField() throws IOException {
        AllowList list = without("requestQueueSize");
        assertOnlyTheChangeIsRefused(
                "requestQueueSize",
                () -> list.check(ClientOptions.create(), ClientOptions::create),
                () -> list.check(ClientOptions.builder().requestQueueSize(5).build(), ClientOptions::create));
    }

    @Test
    void unknownFieldWhoseDefaultHasNoEquals() throws IOException {
        AllowList list = without("retryDelay");
        SingleServerConfig changed = new Config()
                .useSingleServer()
                .setRetryDelay(new EqualJitterDelay(Duration.ofMillis(7), Duration.ofSeconds(7)));
        assertOnlyTheChangeIsRefused(
                "retryDelay", () -> list.check(new Config().useSingleServer()), () -> list.check(changed));
    }

    @Test
    void unknownGetter() throws IOException {
        AllowList list = without("getDatabase");
        JedisClientConfig defaults = DefaultJedisClientConfig.builder().build();
        assertOnlyTheChangeIsRefused(
                "database",
                () -> list.checkGetters(JedisClientConfig.class, new JedisClientConfig() {}, defaults),
                () -> list.checkGetters(
                        JedisClientConfig.class,
                        DefaultJedisClientConfig.builder().database(1).build(),
                        defaults));
    }

    @Test
    void unknownFieldOfARunningObjectCountsOnlyIfItCanBeSet() throws IOException {
        LettuceConnectionFactory factory = new LettuceConnectionFactory();
        factory.setValidateConnection(true);
        AllowList lacksState = without("lock");
        AllowList lacksSetting = without("validateConnection");
        assertOnlyTheChangeIsRefused(
                "validateConnection", () -> lacksState.check(factory), () -> lacksSetting.check(factory));
    }

    @Test
    void unknownFieldThatABuilderSets() throws IOException {
        AllowList list = without("nettyCustomizer");
        ClientResources defaults = DefaultClientResources.create();
        ClientResources changed = DefaultClientResources.builder()
                .nettyCustomizer(new NettyCustomizer() {})
                .build();
        defaults.shutdown();
        changed.shutdown();
        assertOnlyTheChangeIsRefused(
                "nettyCustomizer",
                () -> list.check(defaults, () -> defaults),
                () -> list.check(changed, () -> defaults));
    }

    @Test
    void unknownOverride() throws IOException {
        LettuceConnectionFactory factory = new LettuceConnectionFactory() {
            @Override
            public int getPhase() {
                return 1;
            }
        };
        CLIENTS.check(factory);
        AllowList list = without("getPhase");
        assertThatThrownBy(() -> list.check(factory))
                .hasMessageContaining("overrides getPhase")
                .hasMessageContaining("add LettuceConnectionFactory.getPhase to redis-scripts.accept-settings");
        list.accepting(Set.of("LettuceConnectionFactory.getPhase")).check(factory);
    }

    @Test
    void unknownSettingPassesUnderTheNameThatItsRefusalGives() throws IOException {
        AllowList list = without("requestQueueSize");
        ClientOptions options = ClientOptions.builder().requestQueueSize(5).build();

        assertThatThrownBy(() -> list.accepting(Set.of("ClientOptions.other")).check(options, ClientOptions::create))
                .hasMessageEndingWith("add ClientOptions.requestQueueSize to redis-scripts.accept-settings");
        list.accepting(Set.of("ClientOptions.requestQueueSize")).check(options, ClientOptions::create);
    }

    @Test
    void settingThatIsKnownToBeUnsafeCannotBeAccepted() {
        RedisURI uri = new RedisURI();
        uri.setStartTls(true);

        assertThatThrownBy(() -> CLIENTS.accepting(Set.of("RedisURI.startTls")).check(uri))
                .hasMessageEndingWith(
                        "sets startTls, which scripts do not support, even with redis-scripts.accept-settings");
    }
}
