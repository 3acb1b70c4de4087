package io.github.redisscripts;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("any-server")
@Tag("not-boot3")
class ArchitectureTest {

    private static final String ROOT = "io.github.redisscripts";
    private static final String INTERNAL = ROOT + ".internal";
    private static final JavaClasses LIBRARY = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);

    /** What each package may use of ours, beside itself. */
    private static final Map<String, List<String>> MAY_USE = Map.ofEntries(
            Map.entry("root", List.of()),
            Map.entry("lua", List.of()),
            Map.entry("contract", List.of("root")),
            Map.entry("msgpack", List.of()),
            Map.entry("check", List.of("root", "contract", "lua", "codec", "msgpack")),
            Map.entry("definition", List.of("root", "lua", "contract", "codec", "check")),
            Map.entry("editor", List.of("root", "lua", "contract", "definition", "program")),
            Map.entry("codec", List.of("root", "contract", "msgpack")),
            Map.entry("program", List.of("root", "lua", "contract", "msgpack")),
            Map.entry("client", List.of()),
            Map.entry("execution", List.of("root", "msgpack", "program", "client")),
            Map.entry(
                    "invoke",
                    List.of(
                            "root",
                            "msgpack",
                            "lua",
                            "contract",
                            "check",
                            "codec",
                            "definition",
                            "program",
                            "client",
                            "execution")),
            Map.entry("factory", List.of("root", "check", "codec", "definition", "client", "execution", "invoke")),
            Map.entry(
                    "test",
                    List.of(
                            "editor",
                            "factory",
                            "root",
                            "lua",
                            "contract",
                            "check",
                            "codec",
                            "definition",
                            "program",
                            "client",
                            "execution",
                            "invoke",
                            "autoconfigure")),
            Map.entry("actuate", List.of("root", "invoke", "program", "client", "execution")),
            Map.entry(
                    "autoconfigure",
                    List.of(
                            "root",
                            "lua",
                            "contract",
                            "check",
                            "codec",
                            "definition",
                            "program",
                            "client",
                            "execution",
                            "invoke",
                            "factory",
                            "actuate")));

    @Test
    void everyPackageIsInternalButThoseForUsers() {
        assertThat(LIBRARY.stream().map(JavaClass::getPackageName).distinct())
                .filteredOn(name -> !name.startsWith(INTERNAL + "."))
                .containsExactlyInAnyOrder(
                        ROOT, ROOT + ".factory", ROOT + ".autoconfigure", ROOT + ".actuate", ROOT + ".test");
    }

    @Test
    void dependenciesRunOneWay() {
        assertThat(LIBRARY).isNotEmpty().allSatisfy(type -> {
            String own = layerOf(type);
            assertThat(MAY_USE).containsKey(own);
            assertThat(type.getDirectDependenciesFromSelf())
                    .filteredOn(dependency ->
                            dependency.getTargetClass().getPackageName().startsWith(ROOT))
                    .filteredOn(
                            dependency -> !layerOf(dependency.getTargetClass()).equals(own))
                    .allMatch(dependency -> MAY_USE.get(own).contains(layerOf(dependency.getTargetClass())));
        });
    }

    @Test
    void subPackagesOfExecutionHaveNoArrowBack() {
        String execution = INTERNAL + ".execution";
        Map<String, List<String>> mayNotUse = Map.of(
                "", List.of(".batches", ".receipts", ".nodes"),
                ".batches", List.of(".receipts", ".nodes"),
                ".receipts", List.of(".batches", ".nodes"),
                ".nodes", List.of(".batches"));

        mayNotUse.forEach((own, others) -> noClasses()
                .that()
                .resideInAPackage(execution + own)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        others.stream().map(other -> execution + other).toArray(String[]::new))
                .check(LIBRARY));
    }

    @Test
    void subPackagesOfCheckHaveNoArrowBack() {
        String check = INTERNAL + ".check";
        noClasses()
                .that()
                .resideInAnyPackage(check, check + ".facts")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(check + ".rules")
                .check(LIBRARY);
        noClasses()
                .that()
                .resideInAPackage(check)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(check + ".facts")
                .check(LIBRARY);
    }

    @Test
    void noFileOfExecutionCallsBackIntoOneThatUsesIt() {
        slices().assignedFrom(new SliceAssignment() {
                    @Override
                    public SliceIdentifier getIdentifierOf(JavaClass type) {
                        return type.getPackageName().startsWith(INTERNAL + ".execution")
                                ? SliceIdentifier.of(type.getName().replaceFirst("\\$.*", ""))
                                : SliceIdentifier.ignore();
                    }

                    @Override
                    public String getDescription() {
                        return "the files of execution";
                    }
                })
                .should()
                .beFreeOfCycles()
                .check(LIBRARY);
    }

    @Test
    void packagesOfTransportFormNoCycle() {
        slices().matching(INTERNAL + ".client.(*)..").should().beFreeOfCycles().check(LIBRARY);
        noClasses()
                .that()
                .resideInAPackage(INTERNAL + ".client.*")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(INTERNAL + ".client")
                .check(LIBRARY);
    }

    @Test
    void onlyTheOutermostLayersUseSpringBoot() {
        onlyIn("org.springframework.boot..", ROOT + ".actuate", ROOT + ".autoconfigure", ROOT + ".test");
    }

    @Test
    void onlyTheClientTouchesRedisLibraries() {
        onlyIn("io.lettuce..", INTERNAL + ".client..");
        onlyIn("io.netty..", INTERNAL + ".client..");
        onlyIn("redis.clients..", INTERNAL + ".client..");
        onlyIn("org.redisson..", INTERNAL + ".client..");
    }

    private static void onlyIn(String library, String... packages) {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(LIBRARY);
    }

    private static String layerOf(JavaClass type) {
        return type.getPackageName().equals(ROOT)
                ? "root"
                : type.getPackageName()
                        .replace(INTERNAL, ROOT)
                        .substring(ROOT.length() + 1)
                        .replaceFirst("\\..*", "");
    }
}
