package io.github.redisscripts.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.autoconfigure.marked.Marked;
import io.github.redisscripts.servers.RedisServer;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ClassPathBeanDefinitionScanner;
import org.springframework.context.support.GenericApplicationContext;

/** What Spring honours on a component's class holds on a script interface, and properties are read strictly. */
@Tag("any-server")
@Tag("spring")
class ComponentAnnotationsTest {

    record Injected(Marked.Answer primary, Marked.Answer qualified, List<Marked.Answer> all) {}

    @RedisScriptScan("io.github.redisscripts.none, io.github.redisscripts.autoconfigure.marked")
    static class Application {
        @Bean
        Injected injected(
                Marked.Answer primary, @Qualifier("second") Marked.Answer qualified, List<Marked.Answer> all) {
            return new Injected(primary, qualified, all);
        }
    }

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withPropertyValues(
                    "spring.data.redis.client-type=lettuce",
                    "spring.data.redis.host=" + RedisServer.HOST,
                    "spring.data.redis.port=" + RedisServer.shared().port())
            .withConfiguration(
                    AutoConfigurations.of(DataRedisAutoConfiguration.class, RedisScriptsAutoConfiguration.class));

    @Test
    void primaryQualifierOrderNameAndConditionsHold() {
        runner.withUserConfiguration(Application.class).run(context -> {
            Injected injected = context.getBean(Injected.class);

            assertThat(injected.primary().get()).isOne();
            assertThat(injected.qualified().get()).isEqualTo(2);
            assertThat(injected.all()).extracting(Marked.Answer::get).containsExactly(2L, 1L);
            assertThat(context)
                    .hasSingleBean(Marked.IfTrue.class)
                    .hasSingleBean(Marked.BesideOne.class)
                    .doesNotHaveBean(Marked.IfFalse.class)
                    .doesNotHaveBean(Marked.BesideAbsent.class)
                    .doesNotHaveBean(Marked.InProduction.class);
            assertThat(context.getBean("named")).isInstanceOf(Marked.Spare.class);
            assertThat(context.getBeanFactory().getBeanDefinition("named").isFallback())
                    .isTrue();
            assertThat(context.getBeanFactory().getDependenciesForBean("named")).contains("injected");
        });
    }

    @RedisScriptScan(basePackageClasses = io.github.redisscripts.autoconfigure.unscanned.Outside.class)
    static class Scanning {}

    @ParameterizedTest
    @CsvSource({"on, 1", "off, 0"})
    void scanAndAutoConfigurationReadEnabledAlike(String value, int beans) {
        runner.withUserConfiguration(Scanning.class)
                .withPropertyValues("redis-scripts.enabled=" + value)
                .run(context -> {
                    assertThat(context.getBeansOfType(ScriptFactoryBean.class)).hasSize(beans);
                    assertThat(context.getBeansOfType(ApplicationScripts.class)).hasSize(beans);
                });
    }

    @Test
    void misspeltPropertyStopsStartup() {
        runner.withPropertyValues("redis-scripts.key-prefx=shop:")
                .run(context ->
                        assertThat(context).getFailure().rootCause().hasMessageContaining("redis-scripts.key-prefx"));
    }

    @Test
    void clashWithAScanOfAllInterfacesIsExplained() {
        GenericApplicationContext context = new GenericApplicationContext();
        context.setAllowBeanDefinitionOverriding(false);
        ScriptScanner.register(Marked.One.class, context);
        // MyBatis's scanner is such a subclass.
        ClassPathBeanDefinitionScanner mappers = new ClassPathBeanDefinitionScanner(context, false) {
            @Override
            protected boolean isCandidateComponent(AnnotatedBeanDefinition definition) {
                return definition.getMetadata().isInterface();
            }
        };
        mappers.addIncludeFilter((type, readers) -> true);

        FailureAnalysis analysis =
                new ScriptFailureAnalyzer().analyze(catchThrowable(() -> mappers.scan(Marked.class.getPackageName())));

        assertThat(analysis.getDescription()).contains("@MapperScan", Marked.One.class.getName());
        assertThat(analysis.getAction()).contains("annotationClass");
        assertThat(new ScriptFailureAnalyzer().analyze(new IllegalStateException("other")))
                .isNull();
    }
}
