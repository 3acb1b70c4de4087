package io.github.redisscripts.kotlin

import io.github.redisscripts.Arg
import io.github.redisscripts.InvalidScriptArgumentException
import io.github.redisscripts.Key
import io.github.redisscripts.OnStatus
import io.github.redisscripts.OutcomeUnknownException
import io.github.redisscripts.RedisScript
import io.github.redisscripts.Reply
import io.github.redisscripts.Script
import io.github.redisscripts.autoconfigure.App
import io.github.redisscripts.servers.RedisServer
import io.github.redisscripts.servers.TcpProxy
import java.util.UUID
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.cancel
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AfterAll
import org.junit.jupiter.api.BeforeEach
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.TestInstance
import org.junit.jupiter.api.assertThrows

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SuspendingTest {

    @JvmInline value class Owner(val name: String)

    class Closed : RuntimeException()

    @RedisScript
    interface Counter {
        suspend fun count(@Key key: String): Long

        @Script("count", exactlyOnce = true) suspend fun countOnce(@Key key: String): Long

        suspend fun owner(@Key key: String): Owner?

        @Script(reply = Reply.BARE)
        @OnStatus(code = [-1], raise = Closed::class)
        suspend fun claim(@Key key: String, @Arg owner: Owner = Owner("ann"))

        suspend fun countTwice(key: String) = count(key) + count(key)
    }

    private val redis = RedisServer.shared()
    private val proxy = TcpProxy(redis)
    private val app =
        App()
            .on(proxy.port())
            .file("count.lua", "return redis.call('INCR', KEYS.key)")
            .file("owner.lua", "return redis.call('GET', KEYS.key)")
            .file(
                "claim.lua",
                "if ARGV.owner == 'nobody' then return -1 end return redis.call('SET', KEYS.key, ARGV.owner)",
            )
    private val counter = app.start(Counter::class.java)
    private var key = ""

    @BeforeEach
    fun chooseKey() {
        key = UUID.randomUUID().toString()
    }

    @AfterAll
    fun stop() {
        app.close()
        proxy.close()
    }

    private fun runs() = redis.ask { it.get(key) }?.toInt() ?: 0

    @Test
    fun `returns its result, or throws its exception`(): Unit = runBlocking {
        assertThat(counter.owner(key)).isNull()
        assertThat(counter.claim(key)).isSameAs(Unit)
        assertThat(counter.owner(key)).isEqualTo(Owner("ann"))
        assertThat(counter.countTwice("$key:n")).isEqualTo(3)
        assertThrows<Closed> { counter.claim(key, Owner("nobody")) }
        assertThrows<InvalidScriptArgumentException> { counter.count("") }
    }

    @Test
    fun `does not block the thread`(): Unit = runBlocking {
        counter.count("$key:connect")
        proxy.holdReplies()
        val calls = List(50) { async(start = CoroutineStart.UNDISPATCHED) { counter.count(key) } }
        RedisServer.waitUntil("all have run") { runs() == 50 }
        proxy.releaseReplies()

        assertThat(calls.awaitAll()).containsExactlyInAnyOrderElementsOf(1L..50L)
    }

    // Among so many calls, some replies arrive before their caller has suspended.
    @Test
    fun `returns a value class however soon the reply comes`(): Unit =
        runBlocking(Dispatchers.Default) {
            counter.claim(key)
            List(8) { async { List(100) { counter.owner(key)?.name } } }
                .awaitAll()
                .forEach { assertThat(it).containsOnly("ann") }
        }

    @Test
    fun `a cancelled coroutine sends nothing`(): Unit = runBlocking {
        counter.count("$key:connect")
        launch {
            cancel()
            counter.count(key)
        }
            .join()
        counter.count("$key:after")

        assertThat(runs()).isZero()
    }

    @Test
    fun `a call that is cancelled while Redis is away is never sent`(): Unit = runBlocking {
        loseAReply("$key:lost")
        launch(start = CoroutineStart.UNDISPATCHED) { counter.count(key) }.cancelAndJoin()
        proxy.resume()
        counter.count("$key:after")
        counter.count("$key:after")

        assertThat(runs()).isZero()
    }

    @Test
    fun `a call whose reply is lost runs once`(): Unit = runBlocking {
        loseAReply(key)
        proxy.resume()

        assertThat(counter.count(key)).isEqualTo(2)
    }

    @Test
    fun `an exactly-once call whose reply is lost gets its first outcome`(): Unit = runBlocking {
        counter.countOnce("$key:connect")
        proxy.holdReplies()
        val call = async(start = CoroutineStart.UNDISPATCHED) { counter.countOnce(key) }
        RedisServer.waitUntil("it has run") { runs() == 1 }
        proxy.suspend()
        proxy.releaseReplies()
        proxy.resume()

        assertThat(call.await()).isEqualTo(1)
        assertThat(counter.countOnce(key)).isEqualTo(2)
    }

    /** Stops the proxy after the script has run, and returns when the library has noticed. */
    private suspend fun loseAReply(counted: String) = coroutineScope {
        counter.count("$counted:connect")
        proxy.holdReplies()
        val call = async(start = CoroutineStart.UNDISPATCHED) { runCatching { counter.count(counted) } }
        RedisServer.waitUntil("it has run") { redis.ask { it.exists(counted) } }
        proxy.suspend()
        proxy.releaseReplies()
        assertThat(call.await().exceptionOrNull()).isInstanceOf(OutcomeUnknownException::class.java)
    }
}
