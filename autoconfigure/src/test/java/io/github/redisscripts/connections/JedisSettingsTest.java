package io.github.redisscripts.connections;

import static io.github.redisscripts.servers.Names.OTHER_HOST;
import static io.github.redisscripts.servers.RedisServer.HOST;
import static io.github.redisscripts.servers.SelfSigned.NAME;
import static io.github.redisscripts.servers.SelfSigned.PASSWORD;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.Clients;
import io.github.redisscripts.servers.SelfSigned;
import io.github.redisscripts.servers.TlsServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.data.redis.autoconfigure.JedisClientConfigurationBuilderCustomizer;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.DefaultRedisCredentials;
import redis.clients.jedis.RedisCredentials;
import redis.clients.jedis.RedisCredentialsProvider;
import redis.clients.jedis.SslOptions;

@SuppressWarnings("deprecation") // What replaces these methods is missing from Spring Boot 4.0.
@Tag("any-server")
@Tag("spring")
class JedisSettingsTest extends SettingsTest {

    private App jedis(JedisClientConfigurationBuilderCustomizer customizer) {
        return app.with("spring.data.redis.client-type=jedis")
                .bean("customizer", JedisClientConfigurationBuilderCustomizer.class, () -> customizer);
    }

    private static SSLSocketFactory socketsThatTrust(SelfSigned identity) throws Exception {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, SelfSigned.trust(identity).getTrustManagers(), null);
        return context.getSocketFactory();
    }

    private static SslOptions.Builder trusting(SelfSigned identity) {
        // Jedis 6 has no default for the types.
        return SslOptions.builder()
                .keyStoreType("PKCS12")
                .trustStoreType("PKCS12")
                .truststore(identity.store().toFile(), PASSWORD.toCharArray());
    }

    @ParameterizedTest
    @ValueSource(strings = {"customizer", "client config", "own factory"})
    void socketFactoryThatIsNotTheBundlesStopsStartupAndNothingIsSent(String setBy) throws Exception {
        SSLSocketFactory sockets = socketsThatTrust(SelfSigned.forName());
        try (TlsServer secure = new TlsServer(SelfSigned.forAddress())) {
            app.on(secure.port()).with("spring.data.redis.ssl.enabled=true", "spring.data.redis.password=secret");
            switch (setBy) {
                case "customizer" -> jedis(client -> client.useSsl().sslSocketFactory(sockets));
                case "client config" ->
                    jedis(client -> client.customize(config -> config.sslSocketFactory(sockets)))
                            .with(secure.bundleProperties());
                default ->
                    with(new JedisConnectionFactory(
                                    new RedisStandaloneConfiguration(HOST, secure.port()),
                                    JedisClientConfiguration.builder()
                                            .useSsl()
                                            .sslSocketFactory(sockets)
                                            .build()))
                            .with(secure.bundleProperties());
            }
            assertStopsStartup("inside an SSLSocketFactory");
            assertThat(secure.server().calls("auth")).isZero();
        }
    }

    /** The certificate is trusted in each case. */
    @ParameterizedTest
    @CsvSource({"true, true,", "false, true, No subject alternative names", "true, false, verifier rejected"})
    void nameIsCheckedBesideTheHostnameVerifier(boolean rightName, boolean verified, String failure) throws Exception {
        SelfSigned identity = rightName ? SelfSigned.forAddress() : SelfSigned.forName();
        try (TlsServer secure = new TlsServer(identity)) {
            Counter counter = jedis(client -> client.useSsl()
                            .hostnameVerifier((host, session) -> verified)
                            .and()
                            .customize(JedisSettingsTest::withoutParameters))
                    .on(secure.port())
                    .with(secure.bundleProperties())
                    .start(Counter.class);
            if (failure == null) {
                assertThat(counter.count("k")).isOne();
            } else {
                assertThatThrownBy(() -> counter.count("k"))
                        .isInstanceOf(ScriptNotRunException.class)
                        .hasMessageContaining(failure);
            }
        }
    }

    private static void withoutParameters(DefaultJedisClientConfig.Builder config) {
        config.sslParameters(null);
    }

    @Test
    @SuppressWarnings("ThreadLocalUsage")
    void credentialsAreReadBetweenPrepareAndCleanUp() {
        redis.run(admin -> {
            admin.aclSetUser("shop", "on", ">secret", "~*", "+@all");
            admin.aclSetUser("default", "nocommands");
        });
        ThreadLocal<char[]> loaded = new ThreadLocal<>();
        List<char[]> handedOut = new CopyOnWriteArrayList<>();
        RedisCredentialsProvider vault = new RedisCredentialsProvider() {
            @Override
            public void prepare() {
                loaded.set("secret".toCharArray());
                handedOut.add(loaded.get());
            }

            @Override
            public RedisCredentials get() {
                return new DefaultRedisCredentials(loaded.get() != null ? "shop" : null, loaded.get());
            }

            @Override
            public void cleanUp() {
                Arrays.fill(loaded.get(), '-');
                loaded.remove();
            }
        };
        jedis(client -> client.customize(config -> config.credentialsProvider(vault)));
        assertScriptsReachTheClientsData();
        assertThat(handedOut).extracting(String::new).containsOnly("------");
    }

    @Test
    void keyStoreThatIsRenewedOnDiskIsReadAgain(@TempDir Path folder) throws IOException {
        SelfSigned old = SelfSigned.forAddress();
        SelfSigned renewed = SelfSigned.forName();
        Path store = Files.copy(old.store(), folder.resolve("client.p12"));
        SslOptions options =
                trusting(old).keystore(store.toFile(), PASSWORD.toCharArray()).build();
        try (TlsServer secure = new TlsServer(old, "tls-auth-clients yes", "tls-ca-cert-file " + old.certificate())) {
            jedis(client -> client.customize(config -> config.sslOptions(options)))
                    .on(secure.port());
            Counter counter = assertScriptsReachTheClientsData();

            Files.copy(renewed.store(), store, REPLACE_EXISTING);
            secure.server().run(admin -> {
                admin.configSet("tls-ca-cert-file", renewed.certificate().toString());
                Clients.disconnectAll(admin);
            });
            assertThat(counter.read("k")).isEqualTo(2);
        }
    }

    @Test
    void userNameWithoutAPasswordIsNotSent() {
        app.with("spring.data.redis.client-type=jedis", "spring.data.redis.username=nobody");
        assertScriptsReachTheClientsData();
    }

    @Test
    void subclassThatRoutesByTenantStopsStartup() {
        with(new JedisConnectionFactory(new RedisStandaloneConfiguration(HOST, redis.port())) {
            @Override
            public RedisConnection getConnection() {
                throw new IllegalStateException("No tenant");
            }
        });
        assertStopsStartup("overrides getConnection");
    }

    /** Jedis has the JVM look names up, and only a new JVM can be given a hosts file in place of DNS. */
    @Test
    void eachAddressOfANameIsTried(@TempDir Path folder) throws Exception {
        Path hosts = Files.write(folder.resolve("hosts"), List.of(OTHER_HOST + " " + NAME, HOST + " " + NAME));
        Path log = folder.resolve("log");
        Process application = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djdk.net.hosts.file=" + hosts,
                        "-cp",
                        System.getProperty("java.class.path"),
                        CountOnce.class.getName(),
                        Integer.toString(redis.port()))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(application.waitFor(3, TimeUnit.MINUTES)).isTrue();
        } finally {
            application.destroyForcibly();
        }
        assertThat(redis.<String>ask(jedis -> jedis.get("k")))
                .as(Files.readString(log))
                .isEqualTo("1");
    }

    static final class CountOnce {

        private CountOnce() {}

        public static void main(String[] port) {
            try (App app = new App()) {
                app.with(
                                "spring.data.redis.client-type=jedis",
                                "spring.data.redis.host=" + NAME,
                                "spring.data.redis.port=" + port[0])
                        .start(Counter.class)
                        .count("k");
            }
        }
    }
}
