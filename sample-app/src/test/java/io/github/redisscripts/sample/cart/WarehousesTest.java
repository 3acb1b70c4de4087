package io.github.redisscripts.sample.cart;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.sample.ScriptTestSupport;
import io.github.redisscripts.sample.cart.Warehouses.Checkout;
import io.github.redisscripts.test.ScriptProbe;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class WarehousesTest extends ScriptTestSupport {

    @Autowired
    private Warehouses warehouses;

    @Test
    void takesAllTheLinesOrNone() {
        warehouses.receive("north", "tea", 5);
        warehouses.receive("north", "cup", 1);

        assertThat(warehouses.checkOut("north", List.of(new Line("tea", 2), new Line("cup", 2))))
                .isEqualTo(new Checkout.TooFew("cup", 1));
        assertThat(probe.trace()).extracting(ScriptProbe.Step::command).containsOnly("GET");

        assertThat(warehouses.checkOut("north", List.of(new Line("tea", 2), new Line("cup", 1))))
                .isEqualTo(new Checkout.Ordered(1));
        assertThat(warehouses.level("north", "tea")).isEqualTo(3);
    }
}
