package io.github.redisscripts.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.autoconfigure.RedisScriptsProperties;
import io.github.redisscripts.factory.RedisScriptFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Holds the IDE metadata and the page of properties to each other, and to the code. */
class PropertiesTest {

    private final JsonNode metadata =
            JsonMapper.shared().readTree(Path.of("target/classes/META-INF/spring-configuration-metadata.json"));

    @Test
    void eachPropertyHasADescriptionAndARowWithItsDefault() throws IOException {
        String page = Files.readString(Pages.ROOT.resolve("docs/reference/configuration.md"));

        assertThat(metadata.get("properties").values()).isNotEmpty().allSatisfy(property -> {
            JsonNode value = property.get("defaultValue");
            assertThat(property.path("description").asString("")).isNotEmpty();
            assertThat(page)
                    .contains("| `" + property.get("name").asString() + "` |"
                            + (value != null ? " `" + value.asString().replace('_', '-') + "` |" : ""));
        });
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                RedisScriptsProperties.Mode.class,
                RedisScriptFactory.Preload.class,
                RedisScriptFactory.Target.class
            })
    void eachConstantHasAHint(Class<?> type) {
        String property = "redis-scripts." + type.getSimpleName().toLowerCase(Locale.ROOT);

        assertThat(metadata.get("hints")
                        .valueStream()
                        .filter(hint -> hint.get("name").asString().equals(property))
                        .flatMap(hint -> hint.get("values").valueStream())
                        .map(value -> value.get("value")
                                .asString()
                                .toUpperCase(Locale.ROOT)
                                .replace('-', '_')))
                .containsExactlyElementsOf(
                        Stream.of(type.getEnumConstants()).map(Object::toString).toList());
    }
}
