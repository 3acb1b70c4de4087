package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.UnknownStatusException;
import io.github.redisscripts.calls.LuaGraph.Table;
import io.github.redisscripts.factory.RedisScriptFactory;
import io.github.redisscripts.servers.RedisServer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/**
 * For each declared type, a caller gets the exact value of a generated script or an exception, from a server that would
 * not survive a runaway. {@code -Dreplies.scripts} sets the number of scripts.
 */
class ExactRepliesTest {

    private static final int SCRIPTS = Integer.getInteger("replies.scripts", 200);

    /** Lua's conventions and {@link LuaGraph}'s few copies add less than this to the script's own text. */
    private static final int MAX_GROWTH = 50;

    record Pair(Optional<Object> a, Optional<Object> b) {}

    @RedisScript(unchecked = {"reply-shape", "unused", "lost-value", "always-true", "pitfall"})
    interface Types {
        @Script("any")
        @Nullable Object object();

        @Script("any")
        @Nullable Object replayed(@RequestId("any") String id, @Key String key);

        @Script("any")
        @Nullable Long integer();

        @Script("any")
        @Nullable Double fraction();

        @Script("any")
        boolean truth();

        @Script("any")
        List<@Nullable Object> list();

        @Script("any")
        List<@Nullable Long> integers();

        @Script("any")
        Map<Object, @Nullable Object> map();

        @Script("any")
        Pair pair();
    }

    private final Map<String, Integer> delivered = new TreeMap<>();
    private final Map<String, Integer> refused = new TreeMap<>();

    @Test
    void callerGetsTheExactValueOrAnExceptionAndTheServerSurvives() {
        Random random = new Random(32);
        try (RedisServer redis = RedisServer.withCappedMemory();
                Scripts scripts = new Scripts(redis)) {
            for (int i = 0; i < SCRIPTS; i++) {
                LuaGraph graph = new LuaGraph(random);
                String lua = graph.script();
                try (RedisScriptFactory factory = scripts.builder(lua).build()) {
                    Types types = factory.create(Types.class);
                    checkEachType(types, graph, "id" + i);

                    // Packing is the work that no script can be blamed for, and the receipt holds all that was packed.
                    long packed = redis.ask(jedis -> jedis.strlen(jedis.randomKey()));
                    assertThat(packed).as(lua).isLessThan(200 + (long) MAX_GROWTH * lua.length());
                    redis.run(Jedis::flushAll);
                }
            }
            assertThat(redis.isRunning()).isTrue();
        }
        assertThat(delivered)
                .hasSize(9)
                .allSatisfy((type, count) -> assertThat(count).as(type).isGreaterThan(2));
        assertThat(refused).hasSize(9);
    }

    private void checkEachType(Types types, LuaGraph graph, String id) {
        Object value = graph.value;
        check("object", graph, types::object, result -> same(value, result, false));
        Throwable unused = catchThrowable(() -> types.replayed(id, "key"));
        check("replayed", graph, () -> types.replayed(id, "key"), result -> same(value, result, false));
        check("integer", graph, types::integer, result -> sameNumber(value, result));
        check("fraction", graph, types::fraction, result -> sameNumber(value, result));
        check("truth", graph, types::truth, result -> sameNumber(value.equals(false) ? 0L : value, result ? 1 : 0));
        check("list", graph, types::list, result -> same(value, result, false));
        check("integers", graph, types::integers, result -> sameArray(value, result, ExactRepliesTest::sameNumber));
        check("map", graph, types::map, result -> sameMap(value, result));
        check("pair", graph, types::pair, result -> samePair(value, result));
    }

    private <T> void check(String type, LuaGraph graph, Supplier<T> call, Predicate<T> isExact) {
        T result;
        try {
            result = call.get();
        } catch (UnexpectedReplyException | UnknownStatusException ex) {
            refused.merge(type, 1, Integer::sum);
            if (type.equals("object") && !graph.isTangled() && ex instanceof UnexpectedReplyException) {
                assertThat(ex).as(graph.script()).hasMessageFindingMatch("2\\^53|mostly gaps|RESULT");
            }
            return;
        }
        delivered.merge(type, 1, Integer::sum);
        assertThat(isExact.test(result))
                .as("%s as %s gave %s", graph.script(), type, result)
                .isTrue();
    }

    private static boolean same(Object lua, Object java, boolean named) {
        if (lua instanceof Boolean && !named) {
            return sameNumber(lua, java);
        }
        if (!(lua instanceof Table table)) {
            return Objects.equals(lua, java);
        }
        return java instanceof Map<?, ?> map
                ? sameEntries(table, map)
                : java instanceof List<?> list && sameArray(table, list, (one, other) -> same(one, other, named));
    }

    private static boolean sameNumber(Object lua, Object java) {
        if (lua == null || lua.equals(false) || java == null) {
            return java == null && (lua == null || lua.equals(false));
        }
        return new BigDecimal(lua.equals(true) ? "1" : lua.toString()).compareTo(new BigDecimal(java.toString())) == 0;
    }

    private static boolean sameArray(Object lua, List<?> list, BiPredicate<Object, Object> same) {
        Map<Object, Object> left = new HashMap<>(((Table) lua).entries);
        for (int i = 0; i < list.size(); i++) {
            if (!same.test(left.remove(i + 1L), list.get(i))) {
                return false;
            }
        }
        return left.isEmpty();
    }

    private static boolean sameEntries(Table table, Map<?, ?> map) {
        return map.size() == table.entries.size()
                && table.entries.entrySet().stream()
                        .allMatch(entry -> map.entrySet().stream()
                                .anyMatch(other -> same(entry.getKey(), other.getKey(), true)
                                        && same(entry.getValue(), other.getValue(), true)));
    }

    /** A table with the keys 1 to n holds keys and values in turn. */
    private static boolean sameMap(Object lua, Map<Object, Object> map) {
        Map<Object, Object> entries = ((Table) lua).entries;
        if (!LongStream.rangeClosed(1, entries.size()).allMatch(entries::containsKey)) {
            return sameEntries((Table) lua, map);
        }
        List<Object> inTurn = new ArrayList<>();
        map.forEach((key, value) -> Collections.addAll(inTurn, key, value));
        return sameArray(lua, inTurn, (one, other) -> same(one, other, false));
    }

    /** A record asks for its own names only. */
    private static boolean samePair(Object lua, Pair pair) {
        Map<Object, Object> entries = ((Table) lua).entries;
        List<Object> components = Arrays.asList(pair.a().orElse(null), pair.b().orElse(null));
        if (entries.keySet().stream().anyMatch(key -> key instanceof Long position && position > 0)) {
            return sameArray(lua, components, (one, other) -> same(one, other, false));
        }
        return same(entries.get("a"), components.get(0), true) && same(entries.get("b"), components.get(1), true);
    }
}
