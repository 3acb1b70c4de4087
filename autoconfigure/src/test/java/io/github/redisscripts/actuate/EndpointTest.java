package io.github.redisscripts.actuate;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.Status;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.autoconfigure.RedisScriptsEndpointAutoConfiguration;
import io.github.redisscripts.internal.invoke.ScriptDescription;
import io.github.redisscripts.internal.invoke.ScriptDescription.ArgumentEntry;
import io.github.redisscripts.internal.invoke.ScriptDescription.GuaranteeEntry;
import io.github.redisscripts.internal.invoke.ScriptDescription.KeyEntry;
import io.github.redisscripts.internal.invoke.ScriptDescription.RequestIdEntry;
import io.github.redisscripts.internal.invoke.ScriptDescription.StatusEntry;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisCluster;
import io.github.redisscripts.servers.RedisServer;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.resps.LibraryInfo;

@Tag("spring")
class EndpointTest {

    private static final String[] SHOP_FUNCTIONS = {"redis-scripts.mode=function", "spring.application.name=shop"};

    @AutoClose
    private final RedisServer redis = RedisServer.start();

    @AutoClose
    private final App app = new App()
            .withAutomatic(RedisScriptsEndpointAutoConfiguration.class)
            .with("management.endpoints.web.exposure.include=redisscripts");

    @RedisScript
    @OnStatus(from = 900, to = 999, raise = IllegalStateException.class)
    interface Leases {

        @Script(idempotent = true, timeout = "250ms")
        @Lua("redis.call('SET', KEYS.name, 1, 'EX', ARGV.ttl) return {0}")
        Optional<Grant> take(
                @Key("${tenant}:<name>") String name, @Arg(unit = ChronoUnit.SECONDS) Duration ttl, @Arg String spare);

        enum Grant {
            @Status(value = 0, text = "OK")
            TAKEN
        }
    }

    @RedisScript(connectionFactory = "second")
    interface Elsewhere {
        @Lua("return 2")
        long two();
    }

    @RedisScript
    interface Retired {
        @Lua("return 1")
        long one();
    }

    @Test
    void describesAMethodByItsDeclarationsAlone() {
        app.on(redis).with("tenant=acme").start(Leases.class).take("secret", Duration.ofSeconds(5), "secret");

        RedisScriptsEndpoint.Scripts scripts = endpoint().scripts();

        ScriptDescription method = scripts.methods().get(0);
        assertThat(method.method()).isEqualTo("Leases.take");
        assertThat(method.file()).endsWith("take.lua");
        assertThat(redis.<Boolean>ask(jedis -> jedis.scriptExists(method.sha())))
                .isTrue();
        assertThat(method.keys()).containsExactly(new KeyEntry("name", "${tenant}:<name>", false));
        assertThat(method.arguments()).startsWith(new ArgumentEntry("ttl", "Duration", false, false, null, "SECONDS"));
        assertThat(method.statuses())
                .containsExactly(
                        new StatusEntry("0, 'OK'", "TAKEN", false),
                        new StatusEntry("900..999", "IllegalStateException", true));
        assertThat(method.returns()).isEqualTo("Optional<Grant>");
        assertThat(method.idempotent()).isTrue();
        assertThat(method.guarantee()).isEqualTo(new GuaranteeEntry("idempotent", null, 0));
        assertThat(method.timeout()).isEqualTo("250ms");
        assertThat(method.warnings()).singleElement().asString().contains("[unused]", "spare");
        assertThat(scripts.toString()).doesNotContain("secret", "acme");
    }

    @RedisScript
    interface Greetings {
        @Script(source = "return 'hé ' .. ARGV.name")
        String greet(@Arg String name);

        @Script(source = "return 1")
        long count();

        @Script(source = "return #ARGV.name")
        long count(@Arg String name);
    }

    @Test
    void givesTheLuaThatIsSentForOneMethod() {
        app.on(redis).start(Greetings.class).greet("secret");
        List<String> shas = endpoint().scripts().methods().stream()
                .map(ScriptDescription::sha)
                .toList();

        String lua = endpoint().source("Greetings.greet");

        assertThat(lua).contains("'hé ' .. ARGV[1]").doesNotContain("secret");
        assertThat(redis.<String>ask(jedis -> jedis.scriptLoad(lua))).isEqualTo(shas.get(2));
        assertThat(endpoint().source("Greetings.other")).isNull();
        assertThatThrownBy(() -> endpoint().source("Greetings.count"))
                .isInstanceOf(InvalidEndpointRequestException.class)
                .hasMessageContainingAll(shas.get(0), shas.get(1));
        assertThat(endpoint().source(shas.get(1))).contains("#ARGV[1]");
    }

    record Line(String sku, int quantity) {}

    @RedisScript(unchecked = "unused")
    @Key(name = "stocks", value = "{<shop>}:<lines.sku>")
    @Key(name = "orders", value = "{<shop>}:orders")
    @Key(name = "unread", value = "{<shop>}:unread")
    interface Orders {
        @Key(name = "orders", value = "{<shop>}:orders")
        @Script(source = "return KEYS.orders .. #KEYS.stocks", replicas = 1)
        String place(
                @RequestId(value = "place", key = "orders", keep = "36h") UUID id,
                String shop,
                @Arg Line gift,
                @Arg List<Line> lines);
    }

    @Test
    void describesTheGuaranteeAndWhatIsSent() {
        app.on(redis).start(Orders.class);

        ScriptDescription method = endpoint().scripts().methods().get(0);

        assertThat(method.guarantee())
                .isEqualTo(new GuaranteeEntry(
                        "exactly-once", new RequestIdEntry("id", "1d12h", "place", "{<shop>}:orders", List.of()), 1));
        assertThat(method.file()).isEqualTo("@Script(source)");
        assertThat(method.keys())
                .containsExactly(
                        new KeyEntry("orders", "{<shop>}:orders", false),
                        new KeyEntry("stocks", "{<shop>}:<lines.sku>", true),
                        new KeyEntry(null, "(the key of the receipt)", false));
        assertThat(method.arguments())
                .containsExactly(
                        new ArgumentEntry("gift.sku", "String", false, false, null, null),
                        new ArgumentEntry("gift.quantity", "int", false, false, null, null),
                        new ArgumentEntry("lines", "List<Line>", true, false, null, null),
                        new ArgumentEntry(null, "(the claim on the receipt)", false, false, null, null));
    }

    @Test
    void describesTheMethodsWhileRedisIsDown() {
        app.on(redis).start(Counters.class);
        redis.stop();

        RedisScriptsEndpoint.Scripts scripts = endpoint().scripts();

        assertThat(scripts.methods()).hasSize(2);
        assertThat(own(scripts.nodes()).state()).isEqualTo("unavailable");
    }

    @Test
    void loadsTheScriptsAgain() {
        app.on(redis).start(Counters.class);
        redis.run(Jedis::scriptFlush);
        assertThat(own(endpoint().scripts().nodes()).loaded()).isZero();

        assertThat(own(endpoint().load().nodes()).loaded()).isEqualTo(2);
        assertThat(redis.info("number_of_cached_scripts")).isEqualTo("2");
    }

    @Test
    void listsAnOlderLibraryAndDeletesItOnlyWhenAsked() {
        String older = leaveLibrary("shop");
        String foreign = leaveLibrary("shop-eu");
        app.on(redis).with(SHOP_FUNCTIONS).start(Counters.class);
        endpoint().load();

        assertThat(endpoint().scripts().olderLibraries()).containsExactly(older);
        assertThat(endpoint().delete(older))
                .isEqualTo(new RedisScriptsEndpoint.Deleted(older, List.of(redis.address()), Map.of()));
        assertThat(libraries(redis)).hasSize(3).contains(foreign).doesNotContain(older);
    }

    @Test
    void refusesToDeleteAnyOtherLibrary() {
        String foreign = leaveLibrary("shop-eu");
        app.on(redis).with(SHOP_FUNCTIONS).start(Counters.class);
        String current = endpoint().scripts().methods().get(0).function();

        for (String name : List.of(foreign, current, current + "x", "*", "")) {
            assertThatThrownBy(() -> endpoint().delete(name)).isInstanceOf(InvalidEndpointRequestException.class);
        }
        assertThat(libraries(redis)).hasSize(3).contains(foreign, current);
    }

    @Test
    void takesNoLibraryOfAnotherFactoryOnTheSameServerForAnOlderOne() {
        assumeRedis7("Function mode");
        app.with(SHOP_FUNCTIONS)
                .bean("redisConnectionFactory", LettuceConnectionFactory.class, this::factory)
                .bean("second", LettuceConnectionFactory.class, this::factory)
                .start(Counters.class, Elsewhere.class);

        RedisScriptsEndpoint.Scripts scripts = endpoint().scripts();

        assertThat(scripts.nodes()).containsOnlyKeys("redisConnectionFactory", "second");
        assertThat(scripts.olderLibraries()).isEmpty();
    }

    @Test
    void reportsAMasterThatRefusesToDelete() {
        String older = leaveLibrary("shop");
        app.on(redis).with(SHOP_FUNCTIONS).start(Counters.class);
        redis.run(jedis -> jedis.aclSetUser("default", "-function|delete"));

        RedisScriptsEndpoint.Deleted deleted = endpoint().delete(older);

        assertThat(deleted.goneFrom()).isEmpty();
        assertThat(deleted.failures().get(redis.address())).contains("NOPERM");
    }

    @Test
    void deletesFromEveryMasterOfACluster() {
        assumeRedis7("Function mode");
        RedisCluster cluster = RedisCluster.shared();
        String[] properties = {cluster.property(), "redis-scripts.mode=function", "spring.application.name=endpoint"};
        try (App earlier = new App().with(properties)) {
            earlier.start(Retired.class);
        }
        app.with(properties).start(Counters.class);
        String older = endpoint().scripts().olderLibraries().get(0);

        assertThat(endpoint().delete(older).goneFrom()).hasSize(3);
        cluster.masters()
                .forEach(master -> assertThat(libraries(master)).isNotEmpty().doesNotContain(older));
    }

    @Test
    void isAbsentUnlessExposed() {
        app.on(redis).with("management.endpoints.web.exposure.include=health").start(Counters.class);

        assertThat(app.context().getBeansOfType(RedisScriptsEndpoint.class)).isEmpty();
    }

    /** Runs and stops an application, and returns the name of the library that it leaves. */
    private String leaveLibrary(String application) {
        assumeRedis7("Function mode");
        List<String> before = libraries(redis);
        try (App earlier =
                new App().on(redis).with("redis-scripts.mode=function", "spring.application.name=" + application)) {
            earlier.start(Retired.class);
        }
        return libraries(redis).stream()
                .filter(name -> !before.contains(name))
                .findFirst()
                .orElseThrow();
    }

    private LettuceConnectionFactory factory() {
        return new LettuceConnectionFactory(RedisServer.HOST, redis.port());
    }

    private static List<String> libraries(RedisServer server) {
        return server.ask(Jedis::functionList).stream()
                .map(LibraryInfo::getLibraryName)
                .toList();
    }

    private NodeStatus own(Map<String, Map<String, NodeStatus>> nodes) {
        return nodes.get("redisConnectionFactory").get(redis.address());
    }

    private RedisScriptsEndpoint endpoint() {
        return app.get(RedisScriptsEndpoint.class);
    }
}
