package io.github.redisscripts.factory;

import static io.github.redisscripts.servers.RedisServer.HOST;
import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TcpProxy;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.core.OverridingClassLoader;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.core.io.Resource;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.util.ReflectionUtils;

class FactoryLifecycleTest {

    @AutoClose
    private final RedisServer server = RedisServer.start();

    @AutoClose
    private final Scripts scripts = new Scripts(server);

    @RedisScript
    interface Counter {
        @Script(source = "return redis.call('INCR', KEYS.key)")
        ScriptCall<Long> count(@Key String key);
    }

    private void awaitNoConnections() {
        waitUntil(
                "only the test is connected",
                () -> server.info("connected_clients").equals("1"));
    }

    @Test
    void noSocketOutlivesTwoFactoriesWhoseConnectionFactoryIsRestarted() {

        List<RedisScriptFactory> factories =
                List.of(scripts.builder().build(), scripts.builder().build());
        for (int i = 0; i < 50; i++) {
            factories.parallelStream()
                    .forEach(factory -> factory.create(Counter.class).count("k").execute());
            scripts.connections().stop();
            scripts.connections().start();
        }

        factories.forEach(RedisScriptFactory::close);

        awaitNoConnections();
    }

    @Test
    void closeInTheCallbackOfAFutureDoesNotHoldUpItsEventLoop() {
        try (TcpProxy proxy = new TcpProxy(server);
                Scripts proxied = new Scripts(new RedisStandaloneConfiguration(HOST, proxy.port()))) {
            RedisScriptFactory factory = proxied.builder().build();
            Counter counter = factory.create(Counter.class);
            proxy.holdReplies();
            CompletableFuture<Void> closed = counter.count("k").executeAsync().thenRun(factory::close);
            CompletableFuture<Long> behind = counter.count("k").executeAsync();
            CompletableFuture<Throwable> later =
                    closed.thenCompose(done -> counter.count("k").executeAsync().handle((value, ex) -> ex));
            waitUntil("both have run", () -> "2".equals(server.ask(jedis -> jedis.get("k"))));

            proxy.releaseReplies();

            assertThat(behind.join()).isEqualTo(2);
            assertThat(later.join()).isInstanceOf(ScriptNotRunException.class);
            awaitNoConnections();
        }
    }

    @Test
    void closedFactoryCreatesNothing() {
        RedisScriptFactory factory = scripts.builder().build();
        factory.create(Counter.class);
        factory.close();

        assertThatThrownBy(() -> factory.create(Counter.class))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("closed");
    }

    @Test
    void negativeTimeoutIsRefused() {
        assertThatThrownBy(() -> scripts.builder().timeout(Duration.ofSeconds(-1)))
                .hasMessageContaining("timeout must not be negative");
    }

    @Test
    void interfaceThatIsBeingReadHoldsUpNoOther() {
        @RedisScript
        interface Slow {
            long run();
        }
        CompletableFuture<Boolean> reading = new CompletableFuture<>();
        CompletableFuture<Resource> file = new CompletableFuture<>();
        RedisScriptFactory factory = scripts.open(scripts.builder().resourceLoader(new DefaultResourceLoader() {
            @Override
            public Resource getResource(String location) {
                reading.complete(true);
                return file.join();
            }
        }));
        CompletableFuture<Slow> slow =
                CompletableFuture.supplyAsync(() -> factory.create(Slow.class), new SimpleAsyncTaskExecutor());
        reading.join();

        assertThat(factory.create(Counter.class).count("k").execute()).isOne();

        file.complete(new ByteArrayResource("return 7".getBytes(UTF_8)));
        assertThat(slow.join().run()).isEqualTo(7);
    }

    @Test
    void threadsThatCreateOneInterfaceGetOneObject() {
        RedisScriptFactory factory = scripts.open(scripts.builder());
        Executor threads = new SimpleAsyncTaskExecutor();

        List<CompletableFuture<Counter>> created = Stream.generate(
                        () -> CompletableFuture.supplyAsync(() -> factory.create(Counter.class), threads))
                .limit(8)
                .toList();

        assertThat(created).map(CompletableFuture::join).containsOnly(factory.create(Counter.class));
    }

    @Test
    void defaultMapperDoesNotKeepAClassLoader() throws Exception {
        WeakReference<ClassLoader> loader = useInLoaderOfItsOwn();

        waitUntil("the loader is freed", () -> {
            // Spring's caches hold classes softly, and so only until memory is short.
            ResolvableType.clearCache();
            AnnotationUtils.clearCache();
            ReflectionUtils.clearCache();
            System.gc();
            return loader.get() == null;
        });
    }

    private WeakReference<ClassLoader> useInLoaderOfItsOwn() throws Exception {
        OverridingClassLoader loader = new OverridingClassLoader(getClass().getClassLoader()) {
            @Override
            protected boolean isEligibleForOverriding(String name) {
                return name.startsWith(JsonUser.class.getName());
            }
        };
        try (RedisScriptFactory factory = scripts.builder().build()) {
            Object echoed = loader.loadClass(JsonUser.class.getName())
                    .getMethod("echo", RedisScriptFactory.class)
                    .invoke(null, factory);
            assertThat(echoed).isEqualTo("tea");
        }
        return new WeakReference<>(loader);
    }
}
