package io.github.redisscripts.calls;

import static io.github.redisscripts.servers.RedisServer.assumeRedis7;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.servers.RedisServer;
import java.util.Collections;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replies that {@code cmsgpack.pack} would take exponential time for, on a server that would not survive that. */
class CyclesTest {

    private static final String ROWS_WITH_OWNER =
            "local rows = {} for i = 1, 10 do rows[i] = {'sku' .. i, i, owner = rows} end return rows";

    @AutoClose
    private final RedisServer redis = RedisServer.withCappedMemory();

    @AutoClose
    private final Scripts scripts = new Scripts(redis);

    @RedisScript(unchecked = {"unused", "reply-shape"})
    interface Graph {
        @Script(value = "graph", readOnly = true)
        Object read();

        @Script("graph")
        Object once(@RequestId("graph") String id, @Key String key);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ROWS_WITH_OWNER,
                "local first = {} local last = first for i = 1, 100000 do last.next = {previous = last} last = last.next end return first",
                """
                local function grow(parent, depth)
                  local node = {parent = parent}
                  for i = 1, depth > 0 and 6 or 0 do node[i] = grow(node, depth - 1) end
                  return node
                end
                return grow(nil, 4)""",
                "local t = {} for i = 1, 10 do t[{t}] = i end return t"
            })
    void cycleIsAClearErrorThatIsNotRepeated(String lua) {
        Graph graph = scripts.create(Graph.class, lua);

        assertRefused(graph::read, "The likely cause is a cycle");
        assertThat(redis.calls("evalsha") + redis.calls("evalsha_ro")).isOne();
        assertRefused(() -> graph.once("id", "key"), "The likely cause is a cycle");
        assertRefused(() -> graph.once("id", "key"), "in a replay of its receipt", "The likely cause is a cycle");
    }

    @Test
    void cycleIsAClearErrorInAFunction() {
        assumeRedis7("Function mode");
        Graph graph = scripts.open(scripts.builder(ROWS_WITH_OWNER).functionMode("shop"))
                .create(Graph.class);

        assertRefused(graph::read, "The likely cause is a cycle");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "local t = {1} for i = 1, 14 do t = {a = t, b = t, c = t, d = t, e = t, f = t} end return t",
                "local all, rows = {}, {} for i = 1, 50000 do all[i], rows[i] = i, {all = all} end return rows",
                "local page, rows = {{string.rep('x', 1e6)}}, {} for i = 1, 9000 do rows[i] = {page = page} end return rows"
            })
    void tablesThatAreSharedWithoutBoundAreAClearError(String lua) {
        Graph graph = scripts.create(Graph.class, lua);

        assertRefused(graph::read, "holds the same tables in so many places", "16 MB");
        assertRefused(() -> graph.once("id", "key"), "holds the same tables in so many places");
    }

    @Test
    void sharedTableArrivesInEachOfItsPlaces() {
        Graph graph = scripts.create(
                Graph.class, "local tags, rows = {'a', 'b'}, {} for i = 1, 1000 do rows[i] = {tags} end return rows");

        assertThat(graph.read()).isEqualTo(Collections.nCopies(1000, List.of(List.of("a", "b"))));
    }

    @Test
    void walkAllowsAsManyLevelsAsTheReader() {
        String nest = "local t = 7 for i = 1, %d do t = {t} end return t";
        Object nested = 7L;
        for (int i = 0; i < 15; i++) {
            nested = List.of(nested);
        }

        assertThat(scripts.create(Graph.class, nest.formatted(15)).read()).isEqualTo(nested);
        assertRefused(scripts.create(Graph.class, nest.formatted(16))::read, "more than 15 deep");
    }

    private static void assertRefused(ThrowingCallable call, String... fragments) {
        assertThatThrownBy(call).isInstanceOf(UnexpectedReplyException.class).hasMessageContainingAll(fragments);
    }
}
