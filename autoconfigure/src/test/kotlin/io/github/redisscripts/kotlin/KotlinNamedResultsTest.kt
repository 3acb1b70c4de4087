package io.github.redisscripts.kotlin

import io.github.redisscripts.RedisScript
import io.github.redisscripts.Script
import io.github.redisscripts.Status
import io.github.redisscripts.autoconfigure.App
import io.github.redisscripts.servers.RedisServer
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Tag
import org.junit.jupiter.api.Test

@Tag("spring")
class KotlinNamedResultsTest {

    @JvmInline value class Rate(val value: Double)

    data class Plan(val renews: Boolean = true, val note: String? = "none", val double: Rate)

    sealed interface Answer {
        @Status(0) data class Granted(val renews: Boolean = true, val plan: Plan, val days: Int = 30) : Answer
    }

    @RedisScript
    interface Plans {
        @Script(source = "return RESULT.Granted{plan = {double = 1 / 3}}") fun defaults(): Answer

        @Script(
            source =
                "return RESULT.Granted{days = 1, renews = false, plan = {double = 2, renews = false, note = false}}"
        )
        fun given(): Answer
    }

    @Test
    fun `a field that is left out has its default`() {
        App().on(RedisServer.shared()).use { app ->
            val plans = app.start(Plans::class.java)
            assertThat(plans.defaults()).isEqualTo(Answer.Granted(plan = Plan(double = Rate(1 / 3.0))))
            assertThat(plans.given()).isEqualTo(Answer.Granted(false, Plan(false, null, Rate(2.0)), 1))
        }
    }
}
