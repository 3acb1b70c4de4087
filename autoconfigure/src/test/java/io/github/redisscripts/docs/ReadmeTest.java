package io.github.redisscripts.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.RedisServer;
import io.github.redisscripts.servers.TcpProxy;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the output that the README shows to what the library gives. */
class ReadmeTest {

    @RedisScript("flash-sale") // buy() runs classpath:scripts/flash-sale/buy.lua
    public interface FlashSale {
        @Key(name = "stock", value = "sale:{<sku>}:stock")
        @Key(name = "buyers", value = "sale:{<sku>}:buyers")
        Purchase buy(String sku, @Arg String user, @Arg int quantity);
    }

    public sealed interface Purchase {
        record Bought(long remaining) implements Purchase {}

        record AlreadyBought() implements Purchase {}

        record SoldOut(long available) implements Purchase {}
    }

    @RedisScript
    interface Wallets {
        @Script(source = "return redis.call('INCRBY', KEYS.wallet, ARGV.cents)")
        long deposit(@RequestId("deposit") String payment, @Key String wallet, @Arg long cents);
    }

    private static String readme;
    private static String buy;

    @BeforeAll
    static void read() throws IOException {
        readme = Files.readString(Pages.ROOT.resolve("README.md"));
        buy = Files.readString(Pages.ROOT.resolve("sample-app/src/main/resources/scripts/flash-sale/buy.lua"));
    }

    @Test
    void scriptWithoutTonumberStopsStartup() {
        String wrong = buy.replaceAll("tonumber\\((.*)\\)", "$1");
        try (App app = new App().file("flash-sale/buy.lua", wrong)) {
            String report = app.report(FlashSale.class);

            assertThat(readme).contains("scripts/" + report.substring(report.indexOf("flash-sale/")) + "\n```");
        }
    }

    @Test
    void lostReplyAndRepeatedRequestDepositOnce() {
        try (RedisServer redis = RedisServer.start();
                TcpProxy proxy = new TcpProxy(redis);
                App app = new App().on(proxy.port())) {
            Wallets wallets = app.start(Wallets.class);

            proxy.dropNextReplyStarting(":");
            long first = wallets.deposit("payment-1", "ann", 500);
            assertThat(redis.calls("evalsha")).as("sendings of the first call").isEqualTo(2);

            assertThat(readme)
                    .containsSubsequence(
                            "deposit(\"payment-1\", \"ann\", 500) -> " + first + " ",
                            "deposit(\"payment-1\", \"ann\", 500) -> " + wallets.deposit("payment-1", "ann", 500) + " ",
                            "deposit(\"payment-2\", \"ann\", 500) -> " + wallets.deposit("payment-2", "ann", 500)
                                    + "\n");
        }
    }

    @Test
    void eachCodeGivesItsRecord() {
        try (RedisServer redis = RedisServer.start();
                App app = new App().on(redis).file("flash-sale/buy.lua", buy)) {
            FlashSale sale = app.start(FlashSale.class);
            redis.run(jedis -> jedis.set("sale:{tea}:stock", "10"));

            assertThat(readme)
                    .containsSubsequence(
                            "buy(\"tea\", \"ann\", 3) -> " + sale.buy("tea", "ann", 3),
                            "buy(\"tea\", \"ann\", 1) -> " + sale.buy("tea", "ann", 1),
                            "buy(\"tea\", \"bob\", 8) -> " + sale.buy("tea", "bob", 8));
        }
    }
}
