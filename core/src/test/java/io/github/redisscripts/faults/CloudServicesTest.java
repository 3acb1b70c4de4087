package io.github.redisscripts.faults;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.factory.RedisScriptFactory.Preload;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.CloudService;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TcpProxy;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The table of cloud services in docs/operations/servers.md, on imitations of them. */
class CloudServicesTest {

    private static final Map<CloudService, RedisServer> BY_DEFAULT = new EnumMap<>(CloudService.class);
    private static final Map<CloudService, RedisServer> WITHOUT_EVICTION = new EnumMap<>(CloudService.class);

    @RedisScript
    interface Once {
        @Lua("return redis.call('INCR', KEYS.key)")
        @Script(exactlyOnce = true)
        ScriptCall<Long> once(@Key String key);
    }

    @RedisScript
    interface Durable {
        @Lua("return redis.call('INCR', KEYS.key)")
        @Script(replicas = 1)
        ScriptCall<Long> durably(@Key String key);
    }

    @RedisScript
    interface Keyless {
        @Lua("return 1")
        long one();
    }

    @AutoClose
    private final Scripts fixture = new Scripts();

    private final String key = UUID.randomUUID().toString();

    @BeforeAll
    static void startServices() {
        for (CloudService service : CloudService.values()) {
            BY_DEFAULT.put(service, service.start(CloudService.DEFAULT_POLICY));
            if (service != CloudService.ELASTICACHE_SERVERLESS) {
                WITHOUT_EVICTION.put(service, service.start("noeviction"));
            }
        }
        servers().forEach(CloudService::awaitUp);
    }

    @AfterAll
    static void stopServices() {
        servers().forEach(RedisServer::close);
    }

    private static Stream<RedisServer> servers() {
        return Stream.concat(BY_DEFAULT.values().stream(), WITHOUT_EVICTION.values().stream());
    }

    private Scripts on(CloudService service) {
        return fixture.on(service, BY_DEFAULT.get(service));
    }

    @ParameterizedTest
    @EnumSource
    void callsBatchesAndExactlyOnceWorkByDefault(CloudService service) {
        Counter counter = on(service).preload(Preload.REQUIRED).start(Counter.class, Once.class);

        for (Way way : Way.values()) {
            way.send(fixture, counter.countCall(key));
            way.send(fixture, fixture.get(Once.class).once(key));
        }

        assertThat(counter.read(key)).isEqualTo(6);
    }

    @ParameterizedTest
    @CsvSource({
        "ELASTICACHE_SERVERLESS, ElastiCache Serverless cannot change it",
        "AZURE_MANAGED_REDIS, on Azure Managed Redis",
        "REDIS_CLOUD, Redis Cloud as the database's eviction policy"
    })
    void requestIdStopsStartupWithTheServicesRemedy(CloudService service, String remedy) {
        assertThat(on(service).report(Payments.class))
                .contains("error [eviction]", "volatile-lru", remedy, "allow-eviction=true");
    }

    @ParameterizedTest
    @EnumSource
    void requestIdWorksWithTheRemedy(CloudService service) {
        Payments payments = (WITHOUT_EVICTION.containsKey(service)
                        ? fixture.on(service, WITHOUT_EVICTION.get(service))
                        : on(service).with(builder -> builder.allowEviction(true)))
                .start(Payments.class);

        for (Way way : List.of(Way.TRANSACTION, Way.ALONE, Way.PIPELINE)) {
            assertThat(way.send(fixture, payments.payOnce(key, key, 5))).isEqualTo(5);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ELASTICACHE_SERVERLESS", "REDIS_CLOUD"})
    void replicasStopStartupWhereThereIsNoWait(CloudService service) {
        assertThat(on(service).report(Durable.class))
                .contains("Durable.durably", "Redis refuses WAIT (ERR unknown command");
    }

    @Test
    void replicasWriteNothingWhereThereIsNoWaitAndNoPreload() {
        Durable durable =
                on(CloudService.ELASTICACHE_SERVERLESS).preload(Preload.OFF).start(Durable.class, Counter.class);
        Counter counter = fixture.get(Counter.class);

        for (Way way : Way.values()) {
            assertThatThrownBy(() -> way.send(fixture, durable.durably(key)))
                    .isInstanceOf(ScriptNotRunException.class)
                    .hasMessageContaining("Redis refuses WAIT");
        }
        List<Outcome<Long>> mixed = fixture.factory().pipeline(List.of(counter.countCall(key), durable.durably(key)));

        assertThat(mixed.get(1).failure()).containsInstanceOf(ScriptNotRunException.class);
        assertThat(counter.read(key)).isOne();
    }

    @Test
    void replicasStartWhereThereIsWait() {
        RedisServer server = BY_DEFAULT.get(CloudService.AZURE_MANAGED_REDIS);

        on(CloudService.AZURE_MANAGED_REDIS).start(Durable.class);

        assertThat(server.calls("wait")).isPositive();
    }

    @Test
    void functionsStopStartupOnServerless() {
        assertThat(on(CloudService.ELASTICACHE_SERVERLESS).mode("function").report(Counter.class))
                .contains("has no FUNCTION command", "ElastiCache Serverless");
    }

    @ParameterizedTest
    @EnumSource(names = {"AZURE_MANAGED_REDIS", "REDIS_CLOUD"})
    void functionsWorkOnTheOthers(CloudService service) {
        assumeRedis7("Function mode");

        assertThat(on(service).mode("function").start(Counter.class).count(key)).isOne();
    }

    @Test
    void serverlessRefusalOfAScriptWithoutKeysMeansNotRun() {
        try (TcpProxy proxy = new TcpProxy(RedisServer.shared())) {
            Keyless keyless = fixture.on(proxy.port()).start(Keyless.class);
            proxy.rewriteReplies(reply -> "-ERR Lua scripts without any input keys are not supported.\r\n");

            assertThatThrownBy(keyless::one)
                    .isInstanceOf(ScriptNotRunException.class)
                    .hasMessageContaining("Give the method a @Key");
        }
    }
}
