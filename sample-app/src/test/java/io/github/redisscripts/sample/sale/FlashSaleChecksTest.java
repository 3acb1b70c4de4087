package io.github.redisscripts.sample.sale;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.test.ScriptChecks;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FlashSaleChecksTest {

    @Test
    void scriptsFitTheirInterfaceOnACluster() {
        assertThat(ScriptChecks.verify(FlashSale.class, Map.of("redis-scripts.target", "cluster")))
                .isEmpty();
    }
}
