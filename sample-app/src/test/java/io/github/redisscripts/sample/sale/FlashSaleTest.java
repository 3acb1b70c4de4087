package io.github.redisscripts.sample.sale;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.sample.local.LocalRedis;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.redis.test.autoconfigure.DataRedisTest;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

@DataRedisTest
@DirtiesContext
class FlashSaleTest {

    @AutoClose
    private static LocalRedis server;

    @DynamicPropertySource
    static void startRedis(DynamicPropertyRegistry properties) throws IOException {
        server = new LocalRedis();
        properties.add("spring.data.redis.url", server::url);
    }

    @Test
    void sellsOnceToEachUser(@Autowired FlashSale sale, @Autowired StringRedisTemplate redis) {
        redis.opsForValue().set("sale:{tea}:stock", "10");

        assertThat(sale.buy("tea", "ann", 3)).isEqualTo(new Purchase.Bought(7));
        assertThat(sale.buy("tea", "ann", 1)).isEqualTo(new Purchase.AlreadyBought());
    }
}
