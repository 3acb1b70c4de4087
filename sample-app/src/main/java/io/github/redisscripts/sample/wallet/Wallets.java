package io.github.redisscripts.sample.wallet;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.Receipt;
import io.github.redisscripts.ReceiptOf;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.StoredOutcome;
import java.util.Optional;

/** All wallets share one hash tag, because a transfer needs both of its keys in one Cluster slot. */
@RedisScript("wallets")
@Key(name = "wallet", value = "{wallets}:<user>")
interface Wallets {

    /** Gives what the sender has left. The script knows nothing of the id. */
    @OnStatus(code = 200, raise = InsufficientFundsException.class)
    Receipt<Long> transfer(
            @RequestId(value = "Wallets.transfer", key = "from") String idempotencyKey,
            @Key("{wallets}:<from>") String from,
            @Key("{wallets}:<to>") String to,
            @Arg int cents);

    /** What became of a transfer. It runs no script. */
    @ReceiptOf("Wallets.transfer")
    Optional<StoredOutcome<Long>> findTransfer(String idempotencyKey, String from);

    @Script(source = "return redis.call('INCRBY', KEYS.wallet, ARGV.cents)", exactlyOnce = true)
    long deposit(String user, @Arg int cents);

    @Script(source = "return redis.call('GET', KEYS.wallet) or 0", readOnly = true)
    long balance(String user);

    /** The sender has less than the amount. */
    class InsufficientFundsException extends RuntimeException {}
}
