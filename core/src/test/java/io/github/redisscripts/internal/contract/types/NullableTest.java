package io.github.redisscripts.internal.contract.types;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("any-server")
@Tag("spring")
class NullableTest {

    record OnTypes(@org.jspecify.annotations.Nullable String value) {
        public @org.jspecify.annotations.Nullable String echo(@org.jspecify.annotations.Nullable String text) {
            return text;
        }

        public @org.jspecify.annotations.Nullable String getOther() {
            return value;
        }
    }

    record OnDeclarations(@jakarta.annotation.Nullable String value) {
        @jakarta.annotation.Nullable public String echo(@jakarta.annotation.Nullable String text) {
            return text;
        }

        @jakarta.annotation.Nullable public String getOther() {
            return value;
        }
    }

    record Unmarked(String value) {
        public String echo(String text) {
            return text;
        }

        public String getOther() {
            return value;
        }
    }

    @ParameterizedTest
    @CsvSource({"OnTypes, true", "OnDeclarations, true", "Unmarked, false"})
    void anyLibrarysAnnotationCountsInEveryPlace(String name, boolean nullable) throws ReflectiveOperationException {
        Class<?> type = Class.forName(NullableTest.class.getName() + "$" + name);
        MethodSignature method = MethodSignature.of(type, type.getMethod("echo", String.class));

        assertThat(Stream.of(
                        method.parameter(0),
                        method.result(),
                        ValueType.of(type).property("value").type(),
                        ValueType.of(type).property("other").type(),
                        Creator.allOf(type).get(0).parameters().get(0).type()))
                .extracting(ValueType::nullable)
                .containsOnly(nullable);
    }
}
