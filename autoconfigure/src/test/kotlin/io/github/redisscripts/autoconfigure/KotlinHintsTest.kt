package io.github.redisscripts.autoconfigure

import io.github.redisscripts.Arg
import io.github.redisscripts.Key
import io.github.redisscripts.RedisScript
import io.github.redisscripts.Status
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Tag
import org.junit.jupiter.api.Test
import org.springframework.aot.hint.RuntimeHints
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection

@Tag("any-server")
@Tag("spring")
class KotlinHintsTest {

    @JvmInline value class Count(val value: UInt)

    @JvmInline value class Sku(val text: String)

    data class Line(val count: Count, private val note: String)

    sealed class Purchase {
        @Status(0) data class Bought(val remaining: Long = 0) : Purchase()

        @Status(200) data object SoldOut : Purchase()
    }

    @RedisScript
    interface Shop {
        suspend fun buy(@Key sku: Sku, @Arg lines: List<Line>): Purchase
    }

    private val hints = RuntimeHints().also { InterfaceHints(it).register(Shop::class.java) }

    @Test
    fun `cover the members that the compiler makes`() {
        val methods =
            listOf(Sku::class, Count::class, UInt::class, Line::class, Shop::class).flatMap {
                it.java.declaredMethods.toList()
            }
        assertThat(methods).allMatch { reflection().onMethodInvocation(it).test(hints) }
        assertThat(Purchase.Bought::class.java.declaredConstructors).allMatch {
            reflection().onConstructorInvocation(it).test(hints)
        }
        assertThat(hints)
            .matches(reflection().onType(Purchase::class.java))
            .matches(reflection().onFieldAccess(Purchase.SoldOut::class.java, "INSTANCE"))
            .matches(reflection().onFieldAccess(Line::class.java, "note"))
    }
}
