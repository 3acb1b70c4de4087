package io.github.redisscripts.internal.check.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("any-server")
@Tag("not-boot3")
@Tag("compiler")
class RulesOnlyTest {
    private static final JavaClasses PACKAGE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(Rule.class.getPackageName());

    private static List<JavaClass> classes() {
        return PACKAGE.stream()
                .filter(type -> type.getSimpleName().matches(".+Rule"))
                .toList();
    }

    @Test
    void eachClassNamedAsARuleIsARuleWithAnId() {
        assertThat(classes())
                .allMatch(type -> type.isAssignableTo(Rule.class))
                .hasSize(Checks.ids().size() - Checks.ENFORCED_ELSEWHERE.size());
    }

    @Test
    void onlyTheListOfChecksUsesARule() {
        assertThat(classes())
                .allSatisfy(rule -> assertThat(rule.getDirectDependenciesToSelf())
                        .isNotEmpty()
                        .extracting(dependency ->
                                dependency.getOriginClass().getName().replaceFirst("\\$.*", ""))
                        .isSubsetOf(Checks.class.getName(), rule.getName()));
    }
}
