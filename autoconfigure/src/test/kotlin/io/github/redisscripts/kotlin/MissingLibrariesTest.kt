package io.github.redisscripts.kotlin

import io.github.redisscripts.Arg
import io.github.redisscripts.RedisScript
import io.github.redisscripts.internal.contract.ContractReader
import java.io.File
import java.net.URLClassLoader
import java.util.function.Supplier
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Tag
import org.junit.jupiter.api.Test

@Tag("any-server")
@Tag("spring")
class MissingLibrariesTest {

    @RedisScript
    interface Counter {
        fun plain(@Arg step: Int): Long

        fun unsigned(@Arg step: UInt): Long

        suspend fun suspending(@Arg step: Int): Long
    }

    class Problems : Supplier<List<String>> {
        override fun get() = buildList {
            for (method in ContractReader.scriptMethods(Counter::class.java)) {
                ContractReader { it }
                    .read(Counter::class.java, method) { add("${method.name.substringBefore('-')}: $it") }
            }
        }
    }

    private fun problemsWithout(jar: String): List<*> {
        val kept =
            System.getProperty("java.class.path").split(File.pathSeparator).map(::File).filter { jar !in it.name }
        return URLClassLoader(kept.map { it.toURI().toURL() }.toTypedArray(), ClassLoader.getPlatformClassLoader())
            .use {
                (it.loadClass(Problems::class.java.name).getConstructor().newInstance() as Supplier<*>).get() as List<*>
            }
    }

    @Test
    fun `without reflection, only functions that Java would misread are refused`() {
        val remedy =
            "A function that suspends or uses a value class needs Kotlin's reflection. " +
                "Add org.jetbrains.kotlin:kotlin-reflect."

        assertThat(problemsWithout("kotlin-reflect")).isEqualTo(listOf("suspending: $remedy", "unsigned: $remedy"))
    }

    @Test
    fun `without the Reactor bridge, a suspending function is refused`() {
        assertThat(problemsWithout("kotlinx-coroutines").single().toString())
            .startsWith("suspending:")
            .contains("kotlinx-coroutines-reactor")
    }
}
