package io.github.redisscripts.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.autoconfigure.App;
import io.github.redisscripts.servers.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.core.StringRedisTemplate;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.json.JsonMapper;

/** Runs the page's script from the page itself, because a Java text block would need other backslashes. */
class PlainEvalPageTest {

    private static final JsonMapper MAPPER = JsonMapper.shared();

    // The note holds both texts that the repair looks for, and must not change.
    private static final Order ORDER = new Order("new", "https://shop/1", "\"tags\":{} \\/", List.of());

    @AutoClose
    private final App app = new App().on(RedisServer.shared());

    record Order(String state, String link, String note, List<String> tags) {}

    @RedisScript
    interface Orders {
        void setState(@Key String order, @Arg String state);
    }

    @Test
    void repairKeepsAnEmptyListAndASlash() throws IOException {
        String json = storedBy(script());

        assertThat(json).contains("\"tags\":[]", "https://shop/1");
        assertThat(MAPPER.readValue(json, Order.class))
                .isEqualTo(new Order("paid", ORDER.link(), ORDER.note(), List.of()));
    }

    @Test
    void withoutTheRepairJacksonRefusesTheDocument() throws IOException {
        String json = storedBy(script().replaceAll(":gsub.*", ""));

        assertThat(json).contains("https:\\/\\/shop\\/1");
        assertThatThrownBy(() -> MAPPER.readValue(json, Order.class)).isInstanceOf(MismatchedInputException.class);
    }

    private static String script() throws IOException {
        String page = Files.readString(Pages.ROOT.resolve("docs/reference/plain-eval.md"));
        int start = page.indexOf("```lua\n") + "```lua\n".length();
        return page.substring(start, page.indexOf("```", start));
    }

    private String storedBy(String script) {
        Orders orders = app.file("setState.lua", script).start(Orders.class);
        StringRedisTemplate template = app.get(StringRedisTemplate.class);
        String key = "order:" + UUID.randomUUID();
        template.opsForValue().set(key, MAPPER.writeValueAsString(ORDER));

        orders.setState(key, "paid");

        return template.opsForValue().get(key);
    }
}
