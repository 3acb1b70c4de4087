package io.github.redisscripts.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Fields;
import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.RequestIdReusedException;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.RedisCluster;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Shared keys, a supplier, several spreads and a request id in one call. Each adds or removes keys or arguments. */
class FormsOnAClusterTest {

    record Line(String sku, int quantity) {}

    @Fields
    record Order(long number, int lines, String tags) {}

    @RedisScript
    @Key(name = "orders", value = "{<@tenant>}:orders")
    @Key(name = "sold", value = "{<@tenant>}:sold:<lines.sku>")
    interface Shop {
        @Script(source = """
                for i, line in ipairs(ARGV.lines) do redis.call('INCRBY', KEYS.sold[i], line.quantity) end
                return {'number', redis.call('INCR', KEYS.orders), 'lines', #ARGV.lines,
                        'tags', table.concat(ARGV.tags, ',')}""")
        ScriptCall<Order> order(
                @RequestId(value = "order", key = "orders") UUID id, @Arg List<Line> lines, @Arg List<String> tags);

        @Script(source = "return redis.call('EXISTS', KEYS.orders, unpack(KEYS.others))")
        long count(@Key List<String> others);
    }

    private static final List<Line> LINES = List.of(new Line("tea", 2), new Line("jam", 1));

    private final RedisCluster cluster = RedisCluster.shared();
    private final String tenant = UUID.randomUUID().toString();

    @AutoClose
    private final App app = new App().with(cluster.property()).bean("tenant", Supplier.class, () -> () -> tenant);

    @Test
    void repeatsAloneAndInBatchesGetTheFirstOutcome() {
        assertRunsOnce(app.start(Shop.class));
    }

    @Test
    void probeChangesNothing() {
        assertRunsOnce(app.with(ScriptProbe.class).start(Shop.class));
    }

    private void assertRunsOnce(Shop shop) {
        UUID id = UUID.randomUUID();
        ScriptCall<Order> first = shop.order(id, LINES, List.of("gift", "fast"));
        ScriptCall<Order> second = shop.order(UUID.randomUUID(), List.of(), List.of());
        List<Order> expected = List.of(new Order(1, 2, "gift,fast"), new Order(2, 0, ""));
        RedisScripts batches = app.get(RedisScripts.class);

        assertThat(first.execute()).isEqualTo(expected.get(0));
        assertThat(batches.pipeline(List.of(first, second)))
                .extracting(Outcome::get)
                .isEqualTo(expected);
        assertThat(batches.transaction(List.of(first, second)))
                .extracting(Outcome::get)
                .isEqualTo(expected);
        assertThatThrownBy(shop.order(id, LINES, List.of("gift"))::execute)
                .isInstanceOf(RequestIdReusedException.class);
        assertThat(cluster.get("{" + tenant + "}:sold:tea")).isEqualTo("2");
    }

    @Test
    void spreadInAnotherSlotThanASharedKeyIsRefused() {
        Shop shop = app.start(Shop.class);

        assertThat(shop.count(List.of("{" + tenant + "}:other"))).isZero();
        assertThatThrownBy(() -> shop.count(List.of("{a}", "{b}")))
                .isInstanceOf(InvalidScriptArgumentException.class)
                .hasMessageContainingAll("'orders' in slot", "KEYS[3] (of 'others') in slot");
    }
}
