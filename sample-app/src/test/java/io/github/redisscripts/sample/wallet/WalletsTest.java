package io.github.redisscripts.sample.wallet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.sample.ScriptTestSupport;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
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
    void transferIsFoundByItsIdAndItsSender() {
        wallets.deposit("ann", 100);
        assertThat(wallets.findTransfer("payment-1", "ann")).isEmpty();

        wallets.transfer("payment-1", "ann", "bob", 30);

        assertThat(wallets.findTransfer("payment-1", "ann").orElseThrow().get()).isEqualTo(70);
        assertThat(wallets.findTransfer("payment-1", "bob")).isEmpty();
    }

    @Test
    void refusedTransferRunsAgainOnlyOnceItIsForgotten() {
        ThrowingCallable transfer = () -> wallets.transfer("payment-1", "ann", "bob", 30);
        assertThatThrownBy(transfer).isInstanceOf(Wallets.InsufficientFundsException.class);
        wallets.deposit("ann", 100);
        assertThatThrownBy(transfer).isInstanceOf(Wallets.InsufficientFundsException.class);

        assertThat(wallets.findTransfer("payment-1", "ann").orElseThrow().forget())
                .isTrue();

        assertThat(wallets.transfer("payment-1", "ann", "bob", 30).value()).isEqualTo(70);
    }

    @Test
    void refusesMoreThanTheSenderHas() {
        assertThatThrownBy(() -> wallets.transfer("payment-1", "ann", "bob", 1))
                .isInstanceOf(Wallets.InsufficientFundsException.class);
    }
}
