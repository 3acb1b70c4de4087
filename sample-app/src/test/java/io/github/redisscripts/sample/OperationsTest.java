package io.github.redisscripts.sample;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.redisscripts.sample.local.LocalRedis;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;

/** What an operator sees over HTTP while Redis comes and goes. */
class OperationsTest {

    private LocalRedis redis;
    private ConfigurableApplicationContext application;
    private Http http;

    private void start(String... arguments) throws IOException {
        redis = new LocalRedis();
        List<String> all = new ArrayList<>(List.of(arguments));
        all.addAll(List.of("--server.port=0", "--spring.data.redis.url=" + redis.url()));
        application = new SpringApplicationBuilder(SampleApplication.class).run(all.toArray(String[]::new));
        http = new Http(application.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
    }

    @AfterEach
    void stop() {
        try (LocalRedis server = redis) {
            application.close();
        }
    }

    @Test
    void healthGoesDownAndUpAroundARestartAndABusyScript() throws IOException {
        start("--redis-scripts.timeout=2s");
        assertThat(awaitHealth(200, "up").get("missing")).isEmpty();

        redis.close();
        awaitHealth(503, "unavailable");
        http.send("PUT /sales/tea?stock=2&seconds=600").expectProblem(503);
        http.send("POST /clients/ann/requests").expect(204);

        redis = new LocalRedis(redis.port());
        assertThat(awaitHealth(200, "up").get("loaded").asInt()).isZero();
        http.send("PUT /sales/tea?stock=2&seconds=600").expect(201);
        assertThat(http.send("GET /actuator/prometheus").body())
                .contains("redis_script_cache_misses_total{script=\"Sales.open\"} 1.0");

        try (Socket hog = send("CONFIG SET lua-time-limit 10\r\nEVAL 'while true do end' 0")) {
            assertThat(awaitHealth(503, "busy").get("detail").asString()).contains("SCRIPT KILL");
            http.send("POST /sales/tea/purchases?user=ann").expectProblem(503);

            try (Socket killer = send("SCRIPT KILL")) {
                awaitHealth(200, "up");
            }
        }
        assertThat(http.send("POST /sales/tea/purchases?user=ann")
                        .expect(201)
                        .at("/remaining")
                        .asInt())
                .isEqualTo(1);

        try (Socket pause = send("CLIENT PAUSE 60000 WRITE")) {
            assertThat(pause.getInputStream().read()).isEqualTo('+');
            http.send("POST /sales/tea/purchases?user=bob").expectProblem(504);
        }
    }

    @Test
    void showsSeriesAndDeclarationsButNoValuesAndIsReadOnly() throws IOException {
        start();
        http.send("PUT /sales/hush?stock=2&seconds=600").expect(201);
        http.send("POST /sales/hush/purchases?user=hush").expect(201);
        http.send("POST /sales/hush/purchases?user=hush").expect(409);
        http.send("POST /sales/hush2/restocks?quantity=1").expect(410);

        assertThat(http.send("GET /actuator/prometheus").body())
                .contains(
                        "redis_script_seconds_count{error=\"none\",outcome=\"success\",result=\"Bought\",script=\"FlashSale.buy\",status=\"0\"} 1",
                        "redis_script_seconds_count{error=\"none\",outcome=\"success\",result=\"AlreadyBought\",script=\"FlashSale.buy\",status=\"100\"} 1",
                        "redis_script_seconds_count{error=\"none\",outcome=\"rejected\",result=\"SaleClosedException\",script=\"FlashSale.restock\",status=\"200\"} 1",
                        "redis_script_seconds_bucket{",
                        "redis_script_retries_total{script=\"FlashSale.buy\"} 0.0")
                .doesNotContain("hush");
        Http.Response scripts = http.send("GET /actuator/redisscripts").expect(200);
        assertThat(scripts.body()).doesNotContain("hush");
        assertThat(scripts.at("/methods")
                        .valueStream()
                        .filter(method -> method.get("method").asString().equals("FlashSale.buy")))
                .singleElement()
                .satisfies(buy -> {
                    assertThat(buy.get("file").asString()).isEqualTo("scripts/flash-sale/buy.lua");
                    assertThat(buy.at("/keys/0/template").asString()).isEqualTo("sale:{<sku>}:stock");
                    assertThat(buy.get("statuses").findValuesAsString("meaning"))
                            .containsExactly("Bought", "AlreadyBought", "SoldOut");
                });
        assertThat(http.send("GET /actuator/redisscripts/FlashSale.buy")
                        .expect(200)
                        .body())
                .contains("redis.call('DECRBY', KEYS[1]");
        http.send("GET /actuator/redisscripts/FlashSale.steal").expect(404);
        http.send("POST /actuator/redisscripts").expect(405);
        http.send("DELETE /actuator/redisscripts/any").expect(405);
    }

    @Test
    void loadsAgainAndRefusesToDeleteWhereAccessIsUnrestricted() throws IOException {
        start("--management.endpoint.redisscripts.access=unrestricted", "--redis-scripts.preload=off");
        assertThat(awaitHealth(200, "up").get("loaded").asInt()).isZero();

        http.send("POST /actuator/redisscripts").expect(200);

        assertThat(awaitHealth(200, "up").get("missing")).isEmpty();
        http.send("DELETE /actuator/redisscripts/any").expect(400);
    }

    private JsonNode awaitHealth(int status, String state) {
        String node = "/components/redisScripts/details/redisConnectionFactory/" + LocalRedis.HOST + ":" + redis.port();
        return await().atMost(Duration.ofSeconds(60))
                .until(
                        () -> http.send("GET /actuator/health"),
                        health -> health.status() == status
                                && health.at(node + "/state").asString().equals(state))
                .at(node);
    }

    /** Sends inline commands on a connection of their own. */
    private Socket send(String commands) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), redis.port());
        socket.getOutputStream().write((commands + "\r\n").getBytes(US_ASCII));
        return socket;
    }
}
