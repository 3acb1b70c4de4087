package io.github.redisscripts.kotlin

import io.github.redisscripts.Arg
import io.github.redisscripts.Fields
import io.github.redisscripts.InvalidScriptArgumentException
import io.github.redisscripts.Json
import io.github.redisscripts.Key
import io.github.redisscripts.Receipt
import io.github.redisscripts.RedisScript
import io.github.redisscripts.RequestId
import io.github.redisscripts.RequestIdReusedException
import io.github.redisscripts.Script
import io.github.redisscripts.Unit as TimeUnit
import io.github.redisscripts.autoconfigure.App
import io.github.redisscripts.servers.RedisServer
import io.github.redisscripts.test.ScriptChecks
import java.time.temporal.ChronoUnit.MILLIS
import java.time.temporal.ChronoUnit.SECONDS
import java.util.UUID
import java.util.function.Supplier
import kotlin.random.Random
import kotlin.random.nextUInt
import kotlin.random.nextULong
import kotlin.time.Duration
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.Duration.Companion.nanoseconds
import kotlin.time.Duration.Companion.seconds
import kotlinx.coroutines.runBlocking
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AfterAll
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.TestInstance
import org.junit.jupiter.api.assertThrows
import org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class KotlinArgumentsTest {

    @JvmInline value class Sku(val text: String)

    @JvmInline value class Quantity(val count: UInt)

    data class Line(val sku: Sku, val quantity: Quantity, @TimeUnit(MILLIS) val hold: Duration, val note: String?)

    data class Cart(val user: String, val lines: List<Line>)

    @Fields data class Profile(val name: String, val visits: ULong, val plan: String?)

    data class Job(val id: Long)

    /** `echo` returns the keys, a bar, and the arguments. */
    @RedisScript(unchecked = ["unused"])
    @Key(name = "shared", value = "{<@tenant>}:<sku>")
    interface Scripts {
        @Script("echo")
        fun durations(
            @Arg(unit = MILLIS) plain: Duration,
            @Arg(unit = SECONDS) nullable: Duration?,
            @Arg(unit = MILLIS) many: List<Duration>,
        ): String

        @Script("echo")
        fun unsigned(
            @Key("n:<a>") @Arg a: UInt,
            @Arg b: ULong,
            @Arg c: UByte,
            @Arg d: UShort?,
            @Arg e: Set<UInt>,
        ): String

        @OptIn(ExperimentalUnsignedTypes::class) @Script("echo") fun unsignedArray(@Arg vararg values: UInt): String

        @Script("echo")
        fun valueClasses(@Key("a:<sku>:<sku.text>") sku: Sku, @Key("b:<skus.text>") @Arg skus: List<Sku>): String

        @Script("echo") fun nulls(@Arg a: String?, @Arg b: Sku?, @Arg c: Int?): String

        @Script("echo") fun nullElements(@Arg values: Map<Sku, Int?>): String

        @Script("echo")
        fun defaults(@Key key: String, @Arg limit: Int = 10, @Arg(unit = SECONDS) ttl: Duration = 5.seconds): String

        @Script("echo") fun documents(@Arg @Json sku: Sku, @Arg jobs: List<@Json Job>): String

        @Script("echo") fun cart(@Key("<cart.user>:<cart.lines.sku>:<cart.lines.quantity>") @Arg cart: Cart): String

        @Script("echo") fun profile(@Arg profile: Profile): String

        fun mangledName(@Arg sku: Sku): String

        @Script(source = "return KEYS.shared .. ARGV.line.quantity")
        suspend fun suspending(sku: Sku, @Arg line: Line): String

        @Script(source = "return redis.call('INCR', KEYS.key)")
        suspend fun once(@RequestId("once", key = "key") id: Sku, @Key key: String): Long

        @Script(source = "return redis.call('INCR', KEYS.key) + #ARGV.cart.lines + #ARGV.gifts")
        suspend fun order(
            @RequestId("order", key = "key", ignore = ["cart.lines.hold"]) id: String,
            @Key key: String,
            @Arg cart: Cart,
            @Arg gifts: Set<Sku>,
        ): Receipt<Quantity>

        @Script(
            source =
                """
            local all = {}
            for i, line in ipairs(ARGV.lines) do
              all[i] = {line.sku, line.quantity, line.hold, line.note ~= '' and line.note}
            end
            return all"""
        )
        fun roundTrip(@Arg lines: List<Line>): List<Line>
    }

    private val app = App().on(RedisServer.shared())

    private val scripts =
        app.withAutomatic(JacksonAutoConfiguration::class.java)
            .bean("tenant", Supplier::class.java) { Supplier { "acme" } }
            .file("echo.lua", "return table.concat(KEYS, ' ') .. '|' .. table.concat(ARGV, ' ')")
            .file("mangled-name.lua", "return ARGV.sku")
            .start(Scripts::class.java)

    private val tea = Line(Sku("tea"), Quantity(4_000_000_000u), 30.seconds, null)

    @AfterAll fun close() = app.close()

    @Test
    fun `a duration is counted in its unit`() {
        assertThat(scripts.durations(30.seconds, 60.seconds, listOf(1.nanoseconds, (-2).milliseconds)))
            .isEqualTo("|30000 60 1 -2")
        assertThat(scripts.durations(Duration.ZERO, null, emptyList())).isEqualTo("|0")
        assertThat(
                assertThrows<InvalidScriptArgumentException> { scripts.durations(Duration.INFINITE, null, listOf()) }
            )
            .hasMessageContaining("parameter 'plain'")
    }

    @OptIn(ExperimentalUnsignedTypes::class)
    @Test
    fun `unsigned numbers keep their value`() {
        assertThat(scripts.unsigned(4_000_000_000u, ULong.MAX_VALUE, 200u, 65_535u, setOf(UInt.MAX_VALUE)))
            .isEqualTo("n:4000000000|4000000000 18446744073709551615 200 65535 4294967295")
        assertThat(scripts.unsignedArray(1u, 4_000_000_000u)).isEqualTo("|1 4000000000")
    }

    @Test
    fun `a value class is sent as what it holds`() {
        assertThat(scripts.valueClasses(Sku("tea"), listOf(Sku("jam")))).isEqualTo("a:tea:tea b:jam|jam")
        assertThat(scripts.mangledName(Sku("tea"))).isEqualTo("tea")
        assertThat(scripts.documents(Sku("tea"), listOf(Job(1), Job(2)))).isEqualTo("""|"tea" {"id":1} {"id":2}""")
    }

    @Test
    fun `null acts as an empty Optional`() {
        assertThat(scripts.nulls("a", null, null)).isEqualTo("|a")
        assertThat(scripts.nulls(null, Sku("b"), null)).isEqualTo("| b")
        assertThat(scripts.nullElements(mapOf(Sku("a") to null, Sku("b") to 1))).isEqualTo("|a  b 1")
    }

    @Test
    fun `default arguments are sent`() {
        assertThat(scripts.defaults("k")).isEqualTo("k|10 5")
        assertThat(scripts.defaults("k", ttl = 9.seconds)).isEqualTo("k|10 9")
    }

    @Test
    fun `a data class is a record`() {
        assertThat(scripts.cart(Cart("ann", listOf(tea)))).isEqualTo("ann:tea:4000000000|ann tea 4000000000 30000 ")
        assertThat(scripts.profile(Profile("ann", ULong.MAX_VALUE, null)))
            .isEqualTo("|name ann visits 18446744073709551615")
    }

    @Test
    fun `a suspending function takes the same arguments`() {
        val key = UUID.randomUUID().toString()

        runBlocking {
            assertThat(scripts.suspending(Sku("jam"), tea)).isEqualTo("{acme}:jam4000000000")
            assertThat(listOf("a", "a", "b").map { scripts.once(Sku(it), key) }).containsExactly(1, 1, 2)
        }
    }

    @Test
    fun `a repeat is compared through value classes and data classes`() {
        val key = UUID.randomUUID().toString()
        fun order(line: Line, vararg gifts: String) = runBlocking {
            scripts.order("id", key, Cart("ann", listOf(line)), gifts.map(::Sku).toSet())
        }

        val first = order(tea, "a", "b")

        assertThat(order(tea.copy(hold = 1.seconds), "b", "a")).isEqualTo(Receipt(Quantity(4u), true, first.key()))
        assertThrows<RequestIdReusedException> { order(tea.copy(quantity = Quantity(1u)), "a", "b") }
    }

    @Test
    fun `the checks accept these forms without an application`() {
        val location = app.context().environment.getProperty("redis-scripts.location")

        assertThat(ScriptChecks.verify(Scripts::class.java, mapOf("redis-scripts.location" to location))).isEmpty()
    }

    @Test
    fun `seeded data classes come back as they went`() {
        val random = Random(20_261_231)

        repeat(100) {
            val lines =
                List(random.nextInt(4)) {
                    Line(
                        Sku("s" + random.nextULong()),
                        Quantity(random.nextUInt()),
                        random.nextLong(-1L shl 50, 1L shl 50).milliseconds,
                        "note".takeIf { random.nextBoolean() },
                    )
                }
            assertThat(scripts.roundTrip(lines)).isEqualTo(lines)
        }
    }
}
