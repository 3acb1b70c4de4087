package io.github.redisscripts.kotlin

import io.github.redisscripts.internal.contract.types.ValueType
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Tag
import org.junit.jupiter.api.Test

@Tag("any-server")
@Tag("spring")
class KotlinGettersTest {

    class Customer(val isKnown: Boolean?) {
        fun getNickname(): String? = null

        fun getName(): String = "Ada"
    }

    @Test
    fun `a getter that is found as in Java keeps its Kotlin nullability`() {
        val nullable =
            listOf("known", "nickname", "name").filter {
                ValueType.of(Customer::class.java).property(it)!!.type().nullable()
            }

        assertThat(nullable).containsExactly("known", "nickname")
    }
}
