package io.github.redisscripts.kotlin

import io.github.redisscripts.Arg
import io.github.redisscripts.Fields
import io.github.redisscripts.RedisScript
import io.github.redisscripts.Script
import io.github.redisscripts.Unit as TimeUnit
import io.github.redisscripts.autoconfigure.App
import io.github.redisscripts.servers.RedisServer
import java.time.temporal.ChronoUnit.MILLIS
import java.time.temporal.ChronoUnit.NANOS
import kotlin.random.Random
import kotlin.random.nextUInt
import kotlin.random.nextULong
import kotlin.time.Duration
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.Duration.Companion.nanoseconds
import kotlin.time.ExperimentalTime
import kotlin.time.Instant
import kotlin.uuid.ExperimentalUuidApi
import kotlin.uuid.Uuid
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Tag
import org.junit.jupiter.api.Test

/** Seeded Kotlin values come back from Redis as they went. */
@OptIn(ExperimentalTime::class, ExperimentalUuidApi::class)
@Tag("spring")
@Tag("not-boot3")
class KotlinRoundTripTest {

    @JvmInline value class Sku(val text: String)

    @JvmInline value class Count(val value: UInt)

    @Fields
    data class Everything(
        val sku: Sku,
        val other: Sku?,
        val count: Count?,
        private val tiny: UByte,
        val small: UShort,
        val large: ULong,
        @TimeUnit(NANOS) val brief: Duration,
        @TimeUnit(MILLIS) val long: Duration?,
        @TimeUnit(MILLIS) val time: Instant,
        val id: Uuid,
    )

    @RedisScript
    interface Echo {
        @Script(source = "return ARGV.value") fun fields(@Arg value: Everything): Everything

        @Script(source = "return ARGV.values") fun list(@Arg values: List<Count>): List<Count>

        @Script(source = "return ARGV.value") fun single(@Arg value: ULong?): ULong?
    }

    private val random = Random(20270101)

    private fun <T> maybe(value: T) = value.takeIf { random.nextBoolean() }

    @Test
    fun `each type survives`() {
        App().on(RedisServer.shared()).use { app ->
            val echo = app.start(Echo::class.java)
            repeat(200) {
                val value =
                    Everything(
                        Sku("sku${random.nextInt()}"),
                        maybe(Sku("other")),
                        maybe(Count(random.nextUInt())),
                        random.nextUInt().toUByte(),
                        random.nextUInt().toUShort(),
                        random.nextULong(),
                        (random.nextLong() shr random.nextInt(2, 64)).nanoseconds,
                        maybe((random.nextLong() shr random.nextInt(2, 64)).milliseconds),
                        Instant.fromEpochMilliseconds(random.nextLong() shr 12),
                        Uuid.fromLongs(random.nextLong(), random.nextLong()),
                    )
                assertThat(echo.fields(value)).isEqualTo(value)

                val counts = List(random.nextInt(4)) { Count(random.nextUInt()) }
                assertThat(echo.list(counts)).isEqualTo(counts)

                val single = maybe(random.nextULong())
                assertThat(echo.single(single) as Any?).isEqualTo(single)
            }
        }
    }
}
