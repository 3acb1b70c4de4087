package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.Arg;
import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.Receipt;
import io.github.redisscripts.ReceiptOf;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.StoredOutcome;
import io.github.redisscripts.factory.RedisScriptFactory;
import io.github.redisscripts.servers.RedisServer;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** Finding a receipt by its id and its key alone, and the scopes that name receipts. */
class ReceiptOfTest {

    private static final String ADD = "return redis.call('INCRBY', KEYS.wallet, ARGV.cents)";

    @AutoClose
    private final Scripts scripts = new Scripts(RedisServer.shared());

    private final String user = UUID.randomUUID().toString();

    record Account(String user, String note) {}

    @RedisScript
    @Key(name = "wallet", value = "w:<@tenant>:<user>")
    interface Wallets {
        @Script(source = ADD)
        CompletableFuture<Receipt<Long>> add(@Arg long cents, String user, @RequestId("add") UUID id);

        @Script(source = "redis.call('SET', KEYS.wallet, ARGV.text)")
        void put(
                @RequestId("put") long id,
                @Key(name = "wallet", value = "w:<account.user>") Account account,
                @Arg String text);

        @Script(source = "return redis.call('GETDEL', KEYS.wallet)")
        Mono<Optional<String>> take(@RequestId("take") String id, String user);

        @ReceiptOf("add")
        Optional<StoredOutcome<Long>> findAdd(UUID id, String user);

        @ReceiptOf("add")
        @Nullable StoredOutcome<Receipt<Long>> receiptOfAdd(String user, UUID id);

        @ReceiptOf("put")
        Optional<StoredOutcome<Void>> findPut(long id, Account account);

        @ReceiptOf("take")
        Optional<StoredOutcome<Optional<String>>> findTake(String id, String user);
    }

    private Wallets wallets() {
        return scripts.open(scripts.builder().keyPrefix("shop:").supplier("tenant", String.class, () -> "acme"))
                .create(Wallets.class);
    }

    @Test
    void findsTheOutcomeOfAMethodOfAnyShape() {
        Wallets wallets = wallets();
        UUID id = UUID.randomUUID();
        assertThat(wallets.findAdd(id, user)).isEmpty();
        assertThat(wallets.receiptOfAdd(user, id)).isNull();

        Receipt<Long> added = wallets.add(5, user, id).join();
        wallets.put(7, new Account(user, "first"), "text");
        wallets.take("id", user).block();

        assertThat(wallets.findAdd(id, user).orElseThrow().get()).isEqualTo(5);
        assertThat(wallets.receiptOfAdd(user, id).get()).isEqualTo(new Receipt<>(5L, true, added.key()));
        assertThat(wallets.findAdd(id, "another")).isEmpty();
        assertThat(wallets.findPut(7, new Account(user, "other")).orElseThrow().failure())
                .isEmpty();
        assertThat(wallets.findTake("id", user).orElseThrow().get()).contains("5");
    }

    @Test
    void badArgumentNamesTheFinder() {
        assertThatThrownBy(() -> wallets().findAdd(null, user))
                .isInstanceOf(InvalidScriptArgumentException.class)
                .hasMessageContainingAll("Wallets.findAdd", "parameter 'id'");
    }

    @RedisScript
    interface Faulty {
        @Script(source = ADD)
        long add(@RequestId("add") String id, @Key(name = "wallet", value = "w:<user>") String user, @Arg long cents);

        @ReceiptOf("ad")
        Optional<StoredOutcome<Long>> misspelt(String id, String user);

        @ReceiptOf("add")
        Optional<StoredOutcome<String>> otherResult(String id, String user);

        @ReceiptOf("add")
        StoredOutcome<Long> neverEmpty(String id, String user);

        @ReceiptOf("add")
        Optional<StoredOutcome<Long>> noUser(String id);

        @ReceiptOf("add")
        Optional<StoredOutcome<Long>> otherType(UUID id, String user);

        @ReceiptOf("add")
        Optional<StoredOutcome<Long>> oneMore(String id, String user, long cents);

        @ReceiptOf("add")
        Optional<StoredOutcome<Long>> annotated(@RequestId("add") String id, @Key String user);
    }

    @Test
    void startupGivesTheDeclarationToWrite() {
        String report = catchThrowable(() -> scripts.create(Faulty.class)).getMessage();

        assertThat(report).contains("Found 7 errors", "the scope \"ad\". Its scopes are add.");
        for (String name : List.of("otherResult", "neverEmpty", "noUser", "otherType", "oneMore", "annotated")) {
            assertThat(report).contains("Optional<StoredOutcome<Long>> " + name + "(String id, String user)");
        }
    }

    static class TooMuchException extends RuntimeException {}

    @RedisScript
    interface TwoVersions {
        @Script(source = ADD)
        long pay(@RequestId("pay") String id, @Key String wallet, @Arg long cents);

        @Script(source = "if tonumber(ARGV.cents) > 9 then return -1 end " + ADD, unchecked = "shared-scope")
        @OnStatus(code = -1, raise = TooMuchException.class)
        long payV2(@RequestId("pay") String id, @Key String wallet, @Arg long cents);

        @ReceiptOf("pay")
        Optional<StoredOutcome<Long>> find(String id, String wallet);
    }

    @Test
    void twoVersionsOfAnOperationShareItsReceipts() {
        TwoVersions versions = scripts.create(TwoVersions.class);

        assertThat(versions.pay("first", user, 5)).isEqualTo(5);
        assertThat(versions.payV2("first", user, 5)).isEqualTo(5);
        assertThatThrownBy(() -> versions.payV2("second", user, 10)).isInstanceOf(TooMuchException.class);
        assertThat(versions.find("second", user).orElseThrow().failure()).containsInstanceOf(TooMuchException.class);
    }

    @RedisScript
    interface Clashing {
        @Script(source = ADD)
        long pay(@RequestId("pay") String id, @Key String wallet, @Arg long cents);

        @Script(source = ADD + " + 0")
        long payV2(@RequestId("pay") String id, @Key String wallet, @Arg long cents);

        @Script(source = ADD + " + 1", unchecked = "shared-scope")
        long payV3(@RequestId("pay") String id, @Key(name = "wallet", value = "w:<user>") String user, @Arg long cents);
    }

    @RedisScript
    interface Other {
        @Script(source = ADD + " + 2")
        long pay(@RequestId("pay") String id, @Key String wallet, @Arg long cents);
    }

    @Test
    void clashOfScopesOffersSharingFirstAndLeavesNothingBehind() {
        RedisScriptFactory factory = scripts.open(scripts.builder());

        assertThatThrownBy(() -> factory.create(Clashing.class))
                .hasMessageContainingAll(
                        "Found 2 errors",
                        "keep the scope and add @Script(unchecked = \"shared-scope\")",
                        "Give both the same key");
        assertThat(factory.create(Other.class).pay("id", user, 1)).isEqualTo(3);
    }
}
