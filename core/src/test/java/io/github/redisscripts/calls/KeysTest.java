package io.github.redisscripts.calls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.Arg;
import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.Serialized;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.serializer.RedisSerializer;
import reactor.core.publisher.Mono;

/** The keys of an interface, beans in templates, and values that would make two keys one. */
class KeysTest {

    private static final String KEYS = "return KEYS";

    private final RedisServer redis = RedisServer.shared();

    @AutoClose
    private final Scripts fixture = new Scripts().on(redis);

    @Key(name = "waiting", value = "q:{<queue>}:waiting")
    @Key(name = "active", value = "q:{<queue>}:active")
    @Key(name = "jobs", value = "q:{<queue>}:job:<ids>")
    interface QueueKeys {
        @Lua("local _ = KEYS.waiting " + KEYS)
        List<String> inherited(String queue);
    }

    @RedisScript(unchecked = "unused")
    @Key(name = "stats", value = "q:{<queue>}:stats")
    @Key(name = "unset", value = "${no.such.property}:<@noSuchBean>")
    interface Queue extends QueueKeys {
        @Lua("local _ = KEYS.active, KEYS.waiting " + KEYS)
        List<String> two(String queue);

        @Lua("return {KEYS[1], KEYS.stats, tostring(#KEYS)}")
        List<String> afterOwn(String queue, @Key String own);

        @Lua("local _ = KEYS.active " + KEYS)
        @Key(name = "active", value = "other:<queue>")
        List<String> overridden(String queue);

        @Lua("return {KEYS.stats, unpack(KEYS.jobs)}")
        List<String> spread(String queue, List<Long> ids);

        @Lua("return {KEYS.stats, unpack(KEYS.own)}")
        List<String> besideOwnSpread(String queue, @Key List<String> own);

        @Lua(KEYS)
        List<String> none();

        @Lua("""
                local function forOtherScripts() return KEYS.jobs[1] end
                local operations = {count = function() return KEYS.stats end}
                local _ = operations[ARGV.operation]()
                """ + KEYS)
        List<String> withLibrary(String queue, @Arg String operation);
    }

    @Test
    void keyOfTheInterfaceIsSentWhereTheScriptReadsIt() {
        Queue queue = fixture.start(Queue.class);

        assertThat(queue.inherited("a")).containsExactly("q:{a}:waiting");
        assertThat(queue.two("a")).containsExactly("q:{a}:waiting", "q:{a}:active");
        assertThat(queue.afterOwn("a", "own")).containsExactly("own", "q:{a}:stats", "2");
        assertThat(queue.overridden("a")).containsExactly("other:a");
        assertThat(queue.spread("a", List.of(1L, 2L))).containsExactly("q:{a}:stats", "q:{a}:job:1", "q:{a}:job:2");
        assertThat(queue.besideOwnSpread("a", List.of("x", "y"))).containsExactly("q:{a}:stats", "x", "y");
        assertThat(queue.none()).isEmpty();
        assertThat(queue.withLibrary("a", "count")).containsExactly("q:{a}:stats");
    }

    @RedisScript(unchecked = "unused")
    @Key(name = "stock", value = "{<@tenant>}:stock:<sku>")
    interface Tenants {
        @Lua("local _ = KEYS.stock " + KEYS)
        @Key("{<@tenant>}:log:<@region>")
        Mono<List<String>> keys(String sku);
    }

    static class Suppliers {
        final ThreadLocal<String> current = new ThreadLocal<>();
        final AtomicInteger asked = new AtomicInteger();

        Supplier<String> tenant() {
            return () -> {
                asked.incrementAndGet();
                return current.get();
            };
        }
    }

    @Test
    void supplierBeanIsAskedOnceOnTheCallersThreadWhenTheMethodIsCalled() {
        Suppliers suppliers = new Suppliers();
        Tenants tenants = fixture.with(builder -> builder.supplier("tenant", String.class, suppliers.tenant()))
                .with(builder -> builder.supplier("region", Integer.class, () -> 7))
                .start(Tenants.class);
        assertThat(suppliers.asked).hasValue(0);

        suppliers.current.set("acme");
        Mono<List<String>> keys = tenants.keys("tea");
        suppliers.current.set("other");

        assertThat(keys.block()).containsExactly("{acme}:log:7", "{acme}:stock:tea");
        assertThat(suppliers.asked).hasValue(1);
        suppliers.current.remove();
        assertRefused(() -> tenants.keys("tea").block(), "the value of bean 'tenant' is null");
        suppliers.current.set("a}:stock:b");
        assertRefused(() -> tenants.keys("tea").block(), "the value of bean 'tenant' holds the text that follows it");
    }

    @RedisScript(unchecked = "unused")
    interface Separators {
        @Lua(KEYS)
        @Key("a:<x>:<y>:end")
        List<String> colon(String x, String y);

        @Lua(KEYS)
        @Key("<x>::<y>")
        List<String> twoColons(String x, String y);

        @Lua(KEYS)
        @Key("<at>:<id>-<n>-<last>")
        List<String> selfDelimiting(Instant at, UUID id, int n, String last);

        @Lua(KEYS)
        @Key("a:<x>:<y><z>")
        @Script(unchecked = "ambiguous-key")
        List<String> allowed(String x, String y, String z);

        @Lua(KEYS)
        @Key("user#{<id>}")
        @Key("user#{all}")
        @Key("#{${no.such.tag:t}}")
        List<String> notSpel(String id);
    }

    @Test
    void valueThatHoldsTheSeparatorAfterItIsRefused() {
        Separators keys = fixture.start(Separators.class);

        assertRefused(() -> keys.colon("1:2", "3"), "parameter 'x' holds the text that follows it", "ambiguous-key");
        assertThat(keys.colon("1", "2:3:end")).containsExactly("a:1:2:3:end:end");
        assertRefused(() -> keys.twoColons("1:", "2"), "parameter 'x'");
        assertThat(keys.twoColons("1:1", ":2")).containsExactly("1:1:::2");
        assertThat(keys.selfDelimiting(Instant.EPOCH, new UUID(0, 1), -1, "z"))
                .containsExactly("1970-01-01T00:00:00Z:00000000-0000-0000-0000-000000000001--1-z");
        assertThat(keys.allowed("1:2", "3", "4")).containsExactly("a:1:2:34");
        assertThat(keys.notSpel("7")).containsExactly("user#{7}", "user#{all}", "#{t}");
    }

    @Test
    void noTwoAcceptedPairsOfValuesShareAKey() {
        Separators keys = fixture.start(Separators.class);
        List<String> texts = List.of("a", ":", "a:", ":a", "::", "a:a", "a::", "::a", "a::a", ":a:");
        List<List<String>> accepted = new ArrayList<>();
        for (String x : texts) {
            for (String y : texts) {
                if (catchThrowable(() -> accepted.add(keys.twoColons(x, y))) != null) {
                    assertThat(x + ":").contains("::");
                }
            }
        }

        assertThat(accepted).hasSize(30).doesNotHaveDuplicates();
    }

    record Order(long id) implements Serializable {}

    @RedisScript(unchecked = "unused")
    interface SerializedKeys {
        @Lua(KEYS)
        List<byte[]> template(@Key("stock:<sku>") @Serialized("jdk") String sku);

        @Lua(KEYS)
        List<byte[]> bare(@Key List<@Serialized("jdk") Long> ids);

        @Lua("return {KEYS[1], ARGV.order}")
        List<byte[]> onlyTheArgument(@Key("order:<order.id>") @Arg @Serialized("jdk") Order order);
    }

    @Test
    void serializerWritesTheWholeKey() {
        RedisSerializer<Object> jdk = RedisSerializer.java();
        SerializedKeys keys =
                fixture.with(builder -> builder.serializer("jdk", jdk)).start(SerializedKeys.class);

        assertThat(keys.template("茶")).containsExactly(jdk.serialize("stock:茶"));
        assertThat(keys.bare(List.of(1L, 2L))).containsExactly(jdk.serialize(1L), jdk.serialize(2L));
        assertThat(keys.onlyTheArgument(new Order(7)))
                .containsExactly("order:7".getBytes(UTF_8), jdk.serialize(new Order(7)));
    }

    private static void assertRefused(ThrowingCallable call, String... fragments) {
        assertThatThrownBy(call)
                .isInstanceOf(InvalidScriptArgumentException.class)
                .hasMessageContainingAll(fragments);
    }
}
