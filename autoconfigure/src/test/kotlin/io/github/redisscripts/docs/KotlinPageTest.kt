package io.github.redisscripts.docs

import io.github.redisscripts.Arg
import io.github.redisscripts.Key
import io.github.redisscripts.RedisScript
import io.github.redisscripts.Status
import io.github.redisscripts.autoconfigure.App
import io.github.redisscripts.servers.RedisServer
import java.util.UUID
import kotlinx.coroutines.runBlocking
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test

class KotlinPageTest {

    @JvmInline value class Sku(val text: String)

    sealed interface Reservation {
        @Status(0) data class Reserved(val remaining: Long) : Reservation

        @Status(200) data object SoldOut : Reservation
    }

    @RedisScript
    interface Inventory {
        suspend fun reserve(@Key("stock:<sku>", name = "stock") sku: Sku, @Arg quantity: Int = 1): Reservation
    }

    private val reserve =
        """
        if tonumber(redis.call('GET', KEYS.stock) or '0') < tonumber(ARGV.quantity) then return RESULT.SoldOut end
        return RESULT.Reserved{remaining = redis.call('DECRBY', KEYS.stock, ARGV.quantity)}
        """

    @Test
    fun `reserves until the stock is gone`(): Unit = runBlocking {
        val sku = Sku(UUID.randomUUID().toString())
        RedisServer.shared().run { it.set("stock:${sku.text}", "3") }
        App().on(RedisServer.shared()).file("reserve.lua", reserve).use { app ->
            val inventory = app.start(Inventory::class.java)

            assertThat(inventory.reserve(sku)).isEqualTo(Reservation.Reserved(2))
            assertThat(inventory.reserve(sku, 3)).isEqualTo(Reservation.SoldOut)
        }
    }
}
