package io.github.redisscripts.factory;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.InvalidScriptException;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.Receipt;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.ScriptObservationContext;
import io.github.redisscripts.Serialized;
import io.github.redisscripts.servers.RedisServer;
import io.micrometer.observation.ObservationRegistry;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.RedisCallback;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.serializer.RedisSerializer;
import redis.clients.jedis.Jedis;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Scripts with no container, and no class of Spring Boot. */
@Tag("spring")
class RedisScriptFactoryTest {

    private static RedisServer redis;
    private static LettuceConnectionFactory connections;

    @BeforeAll
    static void start() {
        redis = RedisServer.start();
        connections = connect(0);
    }

    private static LettuceConnectionFactory connect(int database) {
        RedisStandaloneConfiguration server = new RedisStandaloneConfiguration(RedisServer.HOST, redis.port());
        server.setDatabase(database);
        LettuceConnectionFactory factory = new LettuceConnectionFactory(server);
        factory.start();
        return factory;
    }

    @AfterAll
    static void stop() {
        connections.destroy();
        redis.close();
    }

    @BeforeEach
    void empty() {
        redis.run(Jedis::flushAll);
    }

    @RedisScript("factory")
    interface Stock {
        long deduct(@Key("stock:<sku>") String sku, @Arg int quantity);

        @Script("deduct")
        Receipt<Long> sell(@RequestId("sell") String order, @Key("stock:<sku>") String sku, @Arg int quantity);

        @Script("deduct")
        ScriptCall<Long> deducting(@Key("stock:<sku>") String sku, @Arg int quantity);

        @Script("deduct")
        CompletableFuture<Long> deductLater(@Key("stock:<sku>") String sku, @Arg int quantity);
    }

    private static RedisScriptFactoryBuilder builder() {
        return RedisScriptFactory.builder(connections);
    }

    @Test
    void runsAScriptAReceiptAndAPipeline() {
        try (RedisScriptFactory scripts = builder().build()) {
            Stock stock = scripts.create(Stock.class);

            assertThat(stock.deduct("tea", 1)).isEqualTo(-1);
            assertThat(stock.sell("order-1", "tea", 10))
                    .returns(-11L, Receipt::value)
                    .returns(false, Receipt::replayed);
            assertThat(stock.sell("order-1", "tea", 10))
                    .returns(-11L, Receipt::value)
                    .returns(true, Receipt::replayed);
            assertThat(scripts.pipeline(List.of(stock.deducting("tea", 100), stock.deducting("rice", 5))))
                    .extracting(Outcome::get)
                    .containsExactly(-111L, -5L);
            assertThat(scripts.create(Stock.class)).isSameAs(stock);
        }
    }

    @RedisScript
    interface Wrong {
        @Script(source = "total = 1 return total")
        long global();

        long missing();
    }

    @Test
    void reportsEveryProblemOfAnInterfaceAndGoesOnWithOthers() {
        try (RedisScriptFactory scripts = builder().build()) {
            assertThatThrownBy(() -> scripts.create(Wrong.class))
                    .isInstanceOf(InvalidScriptException.class)
                    .hasMessageContainingAll("error [global] Wrong.global", "error [file] Wrong.missing");
            assertThat(scripts.create(Stock.class).deduct("tea", 1)).isEqualTo(-1);
        }
    }

    @RedisScript
    interface Plain {
        @Script(source = "return 7")
        long seven();
    }

    @Test
    void interfaceThatTheServerRefusesIsNotKept() {
        try (RedisScriptFactory scripts = builder().build()) {
            redis.run(admin -> admin.configSet("maxmemory", "1gb"));
            redis.run(admin -> admin.configSet("maxmemory-policy", "volatile-lru"));
            for (int attempt = 0; attempt < 2; attempt++) {
                assertThatThrownBy(() -> scripts.create(Stock.class))
                        .isInstanceOf(InvalidScriptException.class)
                        .hasMessageContaining("[eviction] Stock.sell");
            }
            assertThat(scripts.create(Plain.class).seven()).isEqualTo(7);
        } finally {
            redis.run(admin -> admin.configSet("maxmemory-policy", "noeviction"));
        }
    }

    record Note(String text) {}

    @RedisScript
    interface Converted {
        @Script(source = "return KEYS.page .. ' ' .. ARGV.note")
        String describe(@Key("${site:shop}:<@tenant>:<page>") URI page, @Arg @Json Note note);

        @Script(source = "return ARGV.page")
        URI echo(@Arg @Serialized("text") String page);
    }

    @Test
    void takesWhatBeansGiveInAnApplication() {
        List<String> observed = new ArrayList<>();
        ObservationRegistry registry = ObservationRegistry.create();
        registry.observationConfig()
                .observationHandler(context -> observed.add(((ScriptObservationContext) context).getScript()));
        try (RedisScriptFactory scripts = builder()
                .converter(URI.class, String.class, URI::getPath)
                .converter(String.class, URI.class, URI::create)
                .supplier("tenant", Integer.class, () -> 7)
                .serializer("text", RedisSerializer.string())
                .jsonMapper(JsonMapper.builder()
                        .enable(SerializationFeature.WRAP_ROOT_VALUE)
                        .build())
                .observationRegistry(registry)
                .build()) {
            Converted converted = scripts.create(Converted.class);

            assertThat(converted.describe(URI.create("file:/tea"), new Note("hot")))
                    .isEqualTo("shop:7:/tea {\"Note\":{\"text\":\"hot\"}}");
            assertThat(converted.echo("/rice")).isEqualTo(URI.create("/rice"));
            assertThat(observed).containsExactly("Converted.describe", "Converted.echo");
        }
    }

    @Test
    void refusesWhatItCouldNotUse() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder().jsonMapper("mapper"))
                .withMessageContaining("JsonMapper");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder().keyPrefix("{shop}:"))
                .withMessageContaining("no braces");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder().converter(URI.class, Long.class, page -> 1L))
                .withMessageContaining("to or from String");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder().supplier("a", Long.class, () -> 1L).supplier("a", Long.class, () -> 2L))
                .withMessage("a was given twice");
    }

    @RedisScript(value = "factory", connectionFactory = "archive")
    interface Archive {
        long deduct(@Key("stock:<sku>") String sku, @Arg int quantity);
    }

    @Test
    void interfaceUsesTheConnectionFactoryThatItNames() {
        LettuceConnectionFactory archive = connect(3);
        try (RedisScriptFactory without = builder().build();
                RedisScriptFactory with =
                        builder().connectionFactory("archive", archive).build()) {
            assertThatThrownBy(() -> without.create(Archive.class))
                    .hasMessageContaining("no connection factory named 'archive'");

            with.create(Archive.class).deduct("tea", 1);

            assertThat(redis.info("db3")).startsWith("keys=1");
        } finally {
            archive.destroy();
        }
    }

    @Test
    void callInsideATemplatesPipelineIsRefusedEvenIfItsInterfaceWasCreatedThere() {
        LettuceConnectionFactory fresh = connect(0);
        try (RedisScriptFactory scripts = RedisScriptFactory.builder(fresh).build()) {
            RedisCallback<Long> overtaking =
                    connection -> scripts.create(Plain.class).seven();

            assertThatThrownBy(() -> new StringRedisTemplate(fresh).executePipelined(overtaking))
                    .isInstanceOf(ScriptNotRunException.class);
            assertThat(scripts.create(Plain.class).seven()).isEqualTo(7);
        } finally {
            fresh.destroy();
        }
    }

    @Test
    void twoFactoriesDoNotDisturbEachOther() {
        try (RedisScriptFactory second = builder().keyPrefix("b:").build()) {
            Stock open = second.create(Stock.class);
            Stock closed;
            try (RedisScriptFactory first = builder().keyPrefix("a:").build()) {
                closed = first.create(Stock.class);
                assertThat(closed.sell("order-1", "tea", 1).value()).isEqualTo(-1);
                assertThat(open.sell("order-1", "tea", 2).value()).isEqualTo(-2);
            }

            assertThatThrownBy(() -> closed.deduct("tea", 1)).isInstanceOf(ScriptNotRunException.class);
            assertThatThrownBy(() -> closed.deductLater("tea", 1).join())
                    .hasCauseInstanceOf(ScriptNotRunException.class);
            assertThat(open.deductLater("tea", 2).join()).isEqualTo(-4);
            assertThat(redis.<String>ask(admin -> admin.get("a:stock:tea"))).isEqualTo("-1");
        }
    }

    @Test
    void closeLeavesNoThreadOrSocket() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        RedisScriptFactory scripts = builder().build();
        Stock stock = scripts.create(Stock.class);
        stock.deductLater("tea", 1).join();
        scripts.transaction(List.of(stock.deducting("tea", 1)));
        List<Thread> started = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("redis-scripts") && !before.contains(thread))
                .toList();
        assertThat(started).isNotEmpty();
        assertThat(redis.info("connected_clients")).isNotEqualTo("1");

        scripts.close();

        assertThat(started)
                .filteredOn(thread -> thread.getName().endsWith("timer"))
                .isNotEmpty()
                .noneMatch(Thread::isAlive);
        waitUntil("its other threads end", () -> started.stream().noneMatch(Thread::isAlive));
        waitUntil(
                "only the asking client is left",
                () -> redis.info("connected_clients").equals("1"));
        assertThatIllegalStateException().isThrownBy(() -> scripts.create(Plain.class));
    }
}
