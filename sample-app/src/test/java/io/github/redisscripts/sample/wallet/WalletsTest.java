package io.github.redisscripts.sample.wallet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.sample.ScriptTestSupport;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class WalletsTest extends ScriptTestSupport {

    @Autowired
    private Wallets wallets;

    @Test
    void repeatedTransferRunsNoCommand() {
        wallets.deposit("ann", 100);
        assertThat(wallets.transfer("payment-1", "ann", "bob", 30).value()).isEqualTo(70);
        assertThat(probe.trace()).isNotEmpty();

        assertThat(wallets.transfer("payment-1", "ann", "bob", 30).value()).isEqualTo(70);
        assertThat(probe.trace()).isEmpty();
        assertThat(wallets.balance("bob")).isEqualTo(30);
    }

    @Test
    void refusesMoreThanTheSenderHas() {
        assertThatThrownBy(() -> wallets.transfer("payment-1", "ann", "bob", 1))
                .isInstanceOf(Wallets.InsufficientFundsException.class);
    }
}
