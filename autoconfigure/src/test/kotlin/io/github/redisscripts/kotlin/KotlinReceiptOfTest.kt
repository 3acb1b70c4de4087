package io.github.redisscripts.kotlin

import io.github.redisscripts.Arg
import io.github.redisscripts.Key
import io.github.redisscripts.ReceiptOf
import io.github.redisscripts.RedisScript
import io.github.redisscripts.RequestId
import io.github.redisscripts.Script
import io.github.redisscripts.StoredOutcome
import io.github.redisscripts.autoconfigure.App
import io.github.redisscripts.servers.RedisServer
import java.util.UUID
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Tag
import org.junit.jupiter.api.Test

@Tag("spring")
class KotlinReceiptOfTest {

    @JvmInline value class Order(val text: String)

    @JvmInline value class Cents(val amount: Long)

    @RedisScript
    interface Wallets {
        @Script(source = "return redis.call('INCRBY', KEYS.wallet, ARGV.cents)")
        fun add(@RequestId("add") order: Order, @Key wallet: String, @Arg cents: Cents): Cents

        @Script(source = "redis.call('DEL', KEYS.wallet)")
        fun clear(@RequestId("clear") order: Order, @Key wallet: String)

        @ReceiptOf("add") fun findAdd(order: Order, wallet: String): StoredOutcome<Cents>?

        @ReceiptOf("clear") fun findClear(order: Order, wallet: String): StoredOutcome<Unit>?
    }

    @RedisScript
    interface Faulty {
        @Script(source = "return redis.call('INCR', KEYS.wallet)")
        fun add(@RequestId("add") order: Order, @Key wallet: String): Long

        @ReceiptOf("add") suspend fun waiting(order: Order, wallet: String): StoredOutcome<Long>?

        @ReceiptOf("add") fun unwrapped(order: String, wallet: String): StoredOutcome<Long>?
    }

    @Test
    fun `a receipt is found by value classes, and gives one`() {
        App().on(RedisServer.shared()).use { app ->
            val wallets = app.start(Wallets::class.java)
            val wallet = UUID.randomUUID().toString()
            assertThat(wallets.findAdd(Order("7"), wallet)).isNull()

            wallets.add(Order("7"), wallet, Cents(5))
            wallets.clear(Order("7"), wallet)

            assertThat(wallets.findAdd(Order("7"), wallet)?.get()).isEqualTo(Cents(5))
            assertThat(wallets.findClear(Order("7"), wallet)?.get()).isEqualTo(Unit)
        }
    }

    @Test
    fun `a finder blocks, and takes the types of the script's function`() {
        App().on(RedisServer.shared()).use { app ->
            assertThat(app.report(Faulty::class.java)).contains("Found 2 errors", "Faulty.waiting", "Faulty.unwrapped")
        }
    }
}
