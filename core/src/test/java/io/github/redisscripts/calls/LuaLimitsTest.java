package io.github.redisscripts.calls;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Arg;
import io.github.redisscripts.RedisScript;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A script at one of Lua's limits works, or startup says that it cannot. It never fails at the call. */
class LuaLimitsTest extends ContractTest {

    @RedisScript(unchecked = "unused")
    interface Crowded {
        String run(@Arg String first, @Arg List<String> rest);
    }

    private static String locals(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i -> "local v" + i + " = " + i)
                .collect(joining(" ", "", "\n"));
    }

    /** A script whose function uses so many locals from outside it, and then {@code more}. */
    private static String upvalues(int count, String more) {
        String sum = IntStream.rangeClosed(1, count).mapToObj(i -> "v" + i).collect(joining(" + "));
        return locals(count) + "local function sum() local n = " + sum + "\nreturn " + more + " end\nreturn sum()";
    }

    @Test
    void theRuleForNumbersTakesNoneOfTheLocals() {
        fixture.file("run.lua", locals(200) + "return 'n:' .. v200 * 1e13");

        assertThat(fixture.start(Crowded.class).run("a", List.of())).isEqualTo("n:2000000000000000");
    }

    @Test
    void aNamedSpreadTakesALocal() {
        fixture.file("run.lua", locals(200) + "return ARGV.rest[1] or ''");

        assertThat(fixture.report(Crowded.class))
                .contains("run.lua:1: error [syntax] Crowded.run", "the library adds", "200 local");
    }

    @Test
    void theRuleForNumbersTakesAnUpvalue() {
        fixture.file("run.lua", upvalues(60, "'n:' .. n"));

        assertThat(fixture.report(Crowded.class))
                .contains("run.lua:3: error [syntax] Crowded.run", "the library adds", "60 locals");
    }

    @Test
    void argumentsAreAnUpvalueOnlyInAFunction() {
        fixture.file("run.lua", upvalues(59, "ARGV.first .. n"));

        if (variant == Variant.FUNCTIONS) {
            assertThat(fixture.report(Crowded.class)).contains("run.lua:3: error [syntax] Crowded.run", "60 locals");
        } else {
            assertThat(fixture.start(Crowded.class).run("n:", List.of())).isEqualTo("n:1770");
        }
    }

    @Test
    void theWrapperTakesLevelsOfNesting() {
        fixture.file("run.lua", "return " + "(".repeat(198) + "ARGV.first" + ")".repeat(198));

        assertThat(fixture.report(Crowded.class)).contains("the library adds", "200 levels");
    }
}
