package io.github.redisscripts.sample;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.autoconfigure.RedisScriptScan;
import io.github.redisscripts.sample.local.LocalRedis;
import io.github.redisscripts.sample.sale.FlashSale;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.boot.web.server.reactive.context.ReactiveWebServerApplicationContext;
import org.springframework.context.ApplicationContext;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

@SpringBootTest(
        classes = WebFluxTest.Reactive.class,
        webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
        properties = "spring.main.web-application-type=reactive")
@DirtiesContext
class WebFluxTest {

    @AutoClose
    private static LocalRedis redis;

    @DynamicPropertySource
    static void startRedis(DynamicPropertyRegistry properties) throws IOException {
        redis = new LocalRedis();
        properties.add("spring.data.redis.url", redis::url);
    }

    @Test
    void healthAndTheEndpointAnswer(@LocalServerPort int port, @Autowired ApplicationContext context) {
        Http http = new Http(port);
        assertThat(context).isInstanceOf(ReactiveWebServerApplicationContext.class);

        assertThat(http.send("GET /actuator/health/redisScripts").expect(200).body())
                .contains("\"missing\":[]");
        assertThat(http.send("GET /actuator/redisscripts").expect(200).body())
                .contains("FlashSale.buy", "\"missing\":[]");
        redis.close();
        http.send("GET /actuator/health/redisScripts").expect(503);
    }

    // Not a @Configuration, so that no scan of the sample's packages takes it.
    @EnableAutoConfiguration
    @RedisScriptScan(basePackageClasses = FlashSale.class)
    static class Reactive {}
}
