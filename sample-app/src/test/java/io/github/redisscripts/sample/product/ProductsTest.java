package io.github.redisscripts.sample.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.sample.ScriptTestSupport;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class ProductsTest extends ScriptTestSupport {

    @Autowired
    private Products products;

    @Test
    void addsToTheFieldsThatAProductHas() {
        assertThat(products.describe("tea", Map.of("color", "green"))).isEqualTo(1);
        assertThat(products.describe("tea", Map.of("color", "black", "origin", "Assam")))
                .isEqualTo(2);
    }

    @Test
    void keyOfAnotherTypeHasAnExceptionOfItsOwn() {
        redis.opsForValue().set("product:{tea}", "a string");

        assertThatThrownBy(() -> products.describe("tea", Map.of("color", "green")))
                .isInstanceOf(Products.NotAHashException.class);
    }

    @Test
    void anyOtherErrorIsAFailure() {
        assertThatThrownBy(() -> products.describe("tea", Map.of()))
                .isInstanceOf(ScriptFailedException.class)
                .hasMessageContaining("number of arg");
    }
}
