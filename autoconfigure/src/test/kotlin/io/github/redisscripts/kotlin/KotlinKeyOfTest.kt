package io.github.redisscripts.kotlin

import io.github.redisscripts.Key
import io.github.redisscripts.KeyOf
import io.github.redisscripts.RedisScript
import io.github.redisscripts.Script
import io.github.redisscripts.autoconfigure.App
import io.github.redisscripts.servers.RedisServer
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Tag
import org.junit.jupiter.api.Test

@Tag("spring")
class KotlinKeyOfTest {

    @JvmInline value class Sku(val text: String)

    @RedisScript
    @Key(name = "stock", value = "stock:<sku>:<size>")
    @Key(name = "stocks", value = "stock:<skus>")
    interface Shop {
        @Script(source = "return KEYS.stock") fun sent(sku: Sku, size: UInt): String

        @KeyOf("stock") fun stockKey(sku: Sku, size: UInt = UInt.MAX_VALUE): String

        @KeyOf("stocks") fun stockKeys(skus: List<Sku>): List<ByteArray>
    }

    @RedisScript
    @Key(name = "stock", value = "stock:<sku>")
    interface Faulty {
        @KeyOf("stock") suspend fun waiting(sku: String): String

        @KeyOf("stock") fun wrapped(sku: String): Sku
    }

    @Test
    fun `a key is filled from values of Kotlin`() {
        App().on(RedisServer.shared()).use { app ->
            val shop = app.start(Shop::class.java)

            assertThat(shop.stockKey(Sku("tea")))
                .isEqualTo("stock:tea:4294967295")
                .isEqualTo(shop.sent(Sku("tea"), UInt.MAX_VALUE))
            assertThat(shop.stockKeys(listOf(Sku("cup"))).map { String(it) }).containsExactly("stock:cup")
        }
    }

    @Test
    fun `a key is neither awaited nor wrapped`() {
        App().on(RedisServer.shared()).use { app ->
            assertThat(app.report(Faulty::class.java)).contains("Remove suspend.", "Faulty.wrapped", "not Sku.")
        }
    }
}
