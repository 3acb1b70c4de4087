package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Key;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.factory.RedisScriptFactory;
import io.github.redisscripts.servers.RedisCluster;
import io.github.redisscripts.servers.RedisServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import reactor.core.publisher.Mono;
import redis.clients.jedis.Jedis;

class EachMasterTest {

    private static final String SCAN =
            "local page = redis.call('SCAN', ARGV.cursor, 'COUNT', 100) return {cursor = page[1], keys = page[2]}";
    private static final String SIZE = "return redis.call('DBSIZE')";

    @AutoClose
    private static final RedisCluster cluster = RedisCluster.start();

    private static final Set<String> KEYS =
            IntStream.range(0, 3_000).mapToObj(i -> "key:" + i).collect(Collectors.toSet());

    @AutoClose
    private final Scripts scripts = new Scripts(new RedisClusterConfiguration(
            List.of(cluster.property().replaceFirst(".*=", "").split(",", -1))));

    private final RedisScriptFactory factory = scripts.open(scripts.builder());

    record Page(String cursor, List<String> keys) {}

    @RedisScript
    interface Keyspace {
        @Script(source = SCAN, readOnly = true)
        Page scan(@Arg String cursor);

        @Script(source = SIZE)
        long size();

        @Script(source = SIZE)
        CompletableFuture<Long> sizeLater();

        @Script(source = SIZE)
        Mono<Long> sizeAsMono();

        @Script(source = SIZE)
        ScriptCall<Long> sizeCall();

        @Script(source = "return redis.call('KEYS', '*')")
        List<String> keys();

        @Script(source = "return redis.call('RANDOMKEY')")
        Optional<String> any();

        @Script(source = "return redis.call('SET', KEYS.key, 'x') and 1")
        ScriptCall<Long> put(@Key String key);

        default List<String> scanAll() {
            List<String> found = new ArrayList<>();
            String cursor = "0";
            do {
                Page page = scan(cursor);
                found.addAll(page.keys());
                cursor = page.cursor();
            } while (!cursor.equals("0"));
            return found;
        }
    }

    @BeforeEach
    void fill() {
        cluster.awaitHealthy();
        // Calls with keys go where their keys are, whichever master the proxy stands for.
        Keyspace first = factory.onEachMaster(Keyspace.class).get(0);
        factory.pipeline(KEYS.stream().map(first::put).toList()).forEach(Outcome::get);
    }

    @Test
    void scanFindsEveryKey() {
        assertThat(factory.onEachMaster(Keyspace.class).stream()
                        .flatMap(node -> node.scanAll().stream())
                        .collect(Collectors.toSet()))
                .isEqualTo(KEYS);
    }

    @Test
    void everyShapeAndAPipelineReachTheSameNode() {
        List<Keyspace> nodes = factory.onEachMaster(Keyspace.class);
        List<Long> sizes = nodes.stream().map(Keyspace::size).toList();

        assertThat(sizes)
                .containsExactlyInAnyOrderElementsOf(cluster.masters().stream()
                        .map(master -> master.ask(Jedis::dbSize))
                        .toList());
        assertThat(nodes).map(node -> node.sizeLater().join()).isEqualTo(sizes);
        assertThat(nodes).map(node -> node.sizeAsMono().block()).isEqualTo(sizes);
        assertThat(nodes).map(node -> node.sizeCall().execute()).isEqualTo(sizes);
        List<Outcome<Long>> outcomes = factory.pipeline(IntStream.range(0, 900)
                .mapToObj(i -> nodes.get(i % nodes.size()).sizeCall())
                .toList());
        assertThat(outcomes)
                .map(Outcome::get)
                .isEqualTo(IntStream.range(0, 900)
                        .mapToObj(i -> sizes.get(i % sizes.size()))
                        .toList());
        assertThatThrownBy(() -> factory.transaction(List.of(nodes.get(0).sizeCall())))
                .isInstanceOf(InvalidScriptArgumentException.class)
                .hasMessageContaining("alone or in a pipeline");
    }

    @Test
    void commandOfOneNodeIsRefusedWithoutAKeyOrANode() {
        Keyspace anywhere = factory.create(Keyspace.class);

        assertThat(List.<ThrowingCallable>of(() -> anywhere.scan("0"), anywhere::size, anywhere::keys, anywhere::any))
                .allSatisfy(call -> assertThatThrownBy(call)
                        .isInstanceOf(InvalidScriptArgumentException.class)
                        .hasMessageContaining("onEachMaster"));
    }

    @Test
    void scanFailsOnceItsMasterHasSteppedDown() {
        RedisServer master = cluster.masters().get(0);
        Keyspace node = factory.onEachMaster(Keyspace.class).stream()
                .filter(candidate ->
                        cluster.masterOf(candidate.any().orElseThrow()).equals(master))
                .findFirst()
                .orElseThrow();
        Page first = node.scan("0");
        cluster.awaitReplication(master);

        cluster.failOver(master);

        assertThatThrownBy(() -> node.scan(first.cursor()))
                .isInstanceOf(ScriptNotRunException.class)
                .hasMessageContaining("no longer the master that onEachMaster found");
        assertThat(factory.pipeline(List.of(node.sizeCall())).get(0).failure())
                .containsInstanceOf(ScriptNotRunException.class);
        cluster.awaitHealthy();
        scanFindsEveryKey();
    }

    @Test
    void singleServerIsOneMasterUntilItIsRestarted() {
        try (RedisServer server = RedisServer.start();
                Scripts single = new Scripts(server)) {
            RedisScriptFactory own = single.open(single.builder());
            List<Keyspace> nodes = own.onEachMaster(Keyspace.class);
            assertThat(nodes).map(Keyspace::size).containsExactly(0L);
            assertThat(own.create(Keyspace.class).size()).isZero();

            server.restart();

            assertThatThrownBy(() -> nodes.get(0).scan("17"))
                    .isInstanceOf(ScriptNotRunException.class)
                    .hasMessageContaining("start over");
        }
    }

    @RedisScript
    interface Ping {
        @Script(source = "return redis.call('EXISTS', KEYS.key)")
        long exists(@Key String key);
    }

    @Test
    void proxyHidesTheMasters() {
        try (Scripts single = new Scripts(RedisServer.shared())) {
            RedisScriptFactory proxied = single.open(single.builder().target(RedisScriptFactory.Target.PROXY));

            assertThatThrownBy(() -> proxied.onEachMaster(Ping.class))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("behind a proxy");
        }
    }
}
