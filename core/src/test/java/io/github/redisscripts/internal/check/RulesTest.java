package io.github.redisscripts.internal.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.redisscripts.internal.check.rules.Checks;
import io.github.redisscripts.internal.lua.SourceLocation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.springframework.core.io.ClassPathResource;

/**
 * Each rule against the scripts in {@code cases/<rule>.txt}. A line is a verdict ({@code error}, {@code warning} or
 * {@code silent}), a method of {@link Signatures}, maybe {@code @cluster} or {@code @proxy}, and a script in which
 * «...» stands around what the rule must mark.
 */
@Tag("compiler")
class RulesTest {

    @TestFactory
    List<DynamicNode> eachRuleFlagsItsFaultsAndNoNearMiss() throws IOException {
        List<DynamicNode> rules = new ArrayList<>();
        for (String rule : Checks.ids()
                .subList(Checks.ENFORCED_ELSEWHERE.size(), Checks.ids().size())) {
            List<String> cases = new ClassPathResource("cases/" + rule + ".txt", getClass())
                    .getContentAsString(UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank())
                    .toList();
            assertThat(cases).anyMatch(line -> line.startsWith("silent")).anyMatch(line -> !line.startsWith("silent"));
            rules.add(dynamicContainer(rule, cases.stream().map(line -> dynamicTest(line, () -> check(rule, line)))));
        }
        return rules;
    }

    private static void check(String rule, String line) throws Exception {
        String[] fields = line.split(" +", 3);
        String[] method = (fields[1] + "@standalone").split("@", -1);
        DeploymentKind target = DeploymentKind.valueOf(method[1].toUpperCase(Locale.ROOT));
        String code = fields[2].replaceAll("[«»]", "").replace('¶', '\n');

        List<Problem> problems = Checked.problems(method[0], target, code).stream()
                .filter(problem -> problem.rule().equals(rule))
                .toList();

        String verdict = problems.stream()
                .map(problem -> problem.level().name().toLowerCase(Locale.ROOT))
                .collect(joining(" "));
        assertThat(verdict.isEmpty() ? "silent" : verdict).as(line).isEqualTo(fields[0]);
        SourceLocation at = problems.isEmpty() ? null : problems.get(0).location();
        String marked = at == null
                ? ""
                : at.text().substring(0, at.column()) + "«"
                        + at.text().substring(at.column(), at.column() + at.length()) + "»";
        assertThat(marked)
                .as(line)
                .isEqualTo(fields[2].substring(0, fields[2].indexOf('»') + 1).replaceAll(".*¶", ""));
    }
}
