package io.github.redisscripts.kotlin

import io.github.redisscripts.Arg
import io.github.redisscripts.Fields
import io.github.redisscripts.Json
import io.github.redisscripts.OnStatus
import io.github.redisscripts.RedisScript
import io.github.redisscripts.Reply
import io.github.redisscripts.Script
import io.github.redisscripts.ScriptCall
import io.github.redisscripts.Status
import io.github.redisscripts.UnexpectedReplyException
import io.github.redisscripts.Unit as TimeUnit
import io.github.redisscripts.autoconfigure.App
import io.github.redisscripts.servers.RedisServer
import java.time.temporal.ChronoUnit.MILLIS
import java.util.concurrent.CompletableFuture
import kotlin.time.Duration
import kotlin.time.Duration.Companion.milliseconds
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AfterAll
import org.junit.jupiter.api.Tag
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.TestInstance
import org.junit.jupiter.api.assertThrows
import org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration
import reactor.core.publisher.Mono

@OptIn(ExperimentalUnsignedTypes::class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("spring")
class KotlinResultsTest {

    @JvmInline
    value class Sku(val text: String) {
        init {
            require(text.isNotEmpty())
        }
    }

    @JvmInline value class Remark(val text: String?)

    @JvmInline value class Wrapped<T>(val value: T)

    @JvmInline value class Quantity(val count: UInt)

    private data class Line(val sku: Sku, val quantity: Quantity?, val note: String?, val priority: Int = 5)

    @Fields data class Profile(val name: String, val plan: String = "free", @TimeUnit(MILLIS) val idle: Duration?)

    data class Review(val remark: Remark = Remark("none"), val stars: UByte = 3u, val sku: Sku? = Sku("any"))

    data class Job(val id: Long, val tags: List<String> = emptyList())

    data class Versioned<T>(val version: Long, val content: T)

    sealed interface Purchase {
        @Status(0) data class Bought(val remaining: ULong) : Purchase

        @Status(100) data object Repeated : Purchase

        @Status(200) @JvmInline value class SoldOut(val available: Int) : Purchase
    }

    sealed class Lookup<out T> {
        @Status(0) data class Found<T>(val value: T) : Lookup<T>()

        @Status(404) data object Absent : Lookup<Nothing>()
    }

    enum class Seat {
        @Status(0) TAKEN,
        @Status(1) FULL,
    }

    class Throttled(@TimeUnit(MILLIS) val wait: Duration, val reason: String? = null) : RuntimeException()

    interface Source<T> {
        @Script("run") fun inherited(@Arg lua: String): List<T>
    }

    /** Each function returns the value of the Lua expression that it is given. */
    @RedisScript
    private interface Results : Source<@Json Job?> {
        @Script("run") fun line(@Arg lua: String): Line

        @Script("run") fun review(@Arg lua: String): Review

        @Script("run") fun profile(@Arg lua: String): Profile?

        @Script("run") fun scores(@Arg lua: String): List<Pair<Sku, Double>>

        @Script("run") fun gaps(@Arg lua: String): Map<String, List<Int?>?>

        @Script("run") fun texts(@Arg lua: String): Array<String>

        @Script("run") fun jobs(@Arg lua: String): List<@Json Job>

        @Script("run") fun versioned(@Arg lua: String): Versioned<String?>

        @Script("run", reply = Reply.TUPLE) fun purchase(@Arg lua: String): Purchase

        @Script("run", reply = Reply.TUPLE) fun lookup(@Arg lua: String): Lookup<Sku>

        @Script("run", reply = Reply.BARE) fun seat(@Arg lua: String): Seat

        @Script("run", reply = Reply.TUPLE) @OnStatus(code = [200], raise = Throttled::class) fun take(@Arg lua: String)

        @Script("run") fun sku(@Arg lua: String): Sku

        @Script("run") fun skuOrNull(@Arg lua: String): Sku?

        @Script("run") fun remark(@Arg lua: String): Remark

        @Script("run") fun wrapped(@Arg lua: String): Wrapped<Sku>

        @Script("run") fun unsigned(@Arg lua: String): UInt

        @Script("run") fun unsignedArray(@Arg lua: String): UIntArray

        @Script("run") fun unsignedOrNull(@Arg lua: String): UByte?

        @Script("run") @TimeUnit(MILLIS) fun duration(@Arg lua: String): Duration

        @Script("run") @Json fun jsonSku(@Arg lua: String): Sku

        @Script("run") fun future(@Arg lua: String): CompletableFuture<Sku?>

        @Script("run") fun mono(@Arg lua: String): Mono<Sku>

        @Script("run") fun call(@Arg lua: String): ScriptCall<Unit>

        @Script("run") fun answer(@Arg lua: String = "42"): Int

        fun doubled(factor: Int = 2) = factor * answer()
    }

    private val app = App().on(RedisServer.shared()).withAutomatic(JacksonAutoConfiguration::class.java)
    private val results = app.file("run.lua", "return loadstring('return ' .. ARGV.lua)()").start(Results::class.java)

    @AfterAll fun stop() = app.close()

    private fun assertUnexpected(fragment: String, call: () -> Any?) {
        assertThat(assertThrows<UnexpectedReplyException> { call() }).hasMessageContaining(fragment)
    }

    @Test
    fun `a data class is read by position, with its defaults`() {
        assertThat(results.line("{'a', 4000000000, 'n', 1}")).isEqualTo(Line(Sku("a"), Quantity(4000000000u), "n", 1))
        assertThat(results.line("{'a'}")).isEqualTo(Line(Sku("a"), null, null, 5))
        assertThat(results.line("{'a', false, false, false}")).isEqualTo(Line(Sku("a"), null, null, 5))
        assertThat(results.review("{}")).isEqualTo(Review())
        assertThat(results.review("{'good'}")).isEqualTo(Review(Remark("good")))
        assertThat(results.review("{false, 5}")).isEqualTo(Review(Remark(null), 5u))
        assertThat(results.scores("{'a', '1.5'}")).containsExactly(Sku("a") to 1.5)
        assertUnexpected("expected 4 elements for Line") { results.line("{}") }
    }

    @Test
    fun `a data class with Fields is read by name`() {
        assertThat(results.profile("{'idle', '1500', 'name', 'Ann'}"))
            .isEqualTo(Profile("Ann", "free", 1500.milliseconds))
        assertThat(results.profile("{}")).isNull()
    }

    @Test
    fun `nullability holds at every level`() {
        assertThat(results.gaps("{'a', {1, false}, 'b', false}")).isEqualTo(mapOf("a" to listOf(1, null), "b" to null))
        assertThat(results.versioned("{1}")).isEqualTo(Versioned(1, null))
        assertThat(results.texts("{'a'}")).containsExactly("a")
        assertUnexpected("in element 2") { results.texts("{'a', false}") }
        assertUnexpected("got nil") { results.sku("nil") }
    }

    @Test
    fun `Json on a type argument reads each element`() {
        assertThat(results.jobs("{cjson.encode({id = 7})}")).containsExactly(Job(7))
        assertThat(results.inherited("{cjson.encode({id = 7, tags = {}}), false}")).containsExactly(Job(7), null)
    }

    @Test
    fun `a code chooses the case of a sealed type`() {
        assertThat(results.purchase("{0, '18446744073709551615'}")).isEqualTo(Purchase.Bought(ULong.MAX_VALUE))
        assertThat(results.purchase("{100, 'ignored'}")).isSameAs(Purchase.Repeated)
        assertThat(results.purchase("{200, 3}")).isEqualTo(Purchase.SoldOut(3))
        assertThat(results.lookup("{0, 'a'}")).isEqualTo(Lookup.Found(Sku("a")))
        assertThat(results.lookup("{404}")).isSameAs(Lookup.Absent)
        assertThat(results.seat("1")).isEqualTo(Seat.FULL)
    }

    @Test
    fun `an exception takes Kotlin types from the payload`() {
        results.take("{0}")
        assertThat(assertThrows<Throttled> { results.take("{200, 30}") }.wait).isEqualTo(30.milliseconds)
    }

    @Test
    fun `a value class is what it wraps, boxed or not`() {
        assertThat(results.sku("'a'")).isEqualTo(Sku("a"))
        assertThat(results.skuOrNull("'a'")).isEqualTo(Sku("a"))
        assertThat(results.skuOrNull("nil")).isNull()
        assertThat(results.remark("nil")).isEqualTo(Remark(null))
        assertThat(results.wrapped("'a'")).isEqualTo(Wrapped(Sku("a")))
        assertThat(results.unsigned("4000000000")).isEqualTo(4000000000u)
        assertThat(results.unsignedArray("{1, 4000000000}").toList()).containsExactly(1u, 4000000000u)
        assertThat(results.unsignedOrNull("255")).isEqualTo(UByte.MAX_VALUE)
        assertThat(results.unsignedOrNull("nil")).isNull()
        assertThat(results.duration("30000")).isEqualTo(30000.milliseconds)
        assertThat(results.jsonSku("cjson.encode('a')")).isEqualTo(Sku("a"))
        assertThat(results.future("'a'").join()).isEqualTo(Sku("a"))
        assertThat(results.future("nil").join()).isNull()
        assertThat(results.mono("nil").blockOptional()).isEmpty()
        assertThat(results.call("nil").execute()).isSameAs(Unit)
    }

    @Test
    fun `a value that a value class cannot hold is refused`() {
        assertUnexpected("expected Sku") { results.sku("''") }
        assertUnexpected("expected UInt") { results.unsigned("-1") }
        assertUnexpected("expected UInt") { results.unsigned("2^32") }
        assertUnexpected("expected UIntArray") { results.unsignedArray("{-1}") }
        assertUnexpected("expected UByte") { results.unsignedOrNull("256") }
        assertUnexpected("expected ULong") { results.purchase("{0, -1}") }
        assertUnexpected("expected Duration") { results.duration("'9223372036854775807'") }
    }

    @Test
    fun `default arguments and bodies work through the proxy`() {
        assertThat(results.answer()).isEqualTo(42)
        assertThat(results.doubled()).isEqualTo(84)
    }
}
