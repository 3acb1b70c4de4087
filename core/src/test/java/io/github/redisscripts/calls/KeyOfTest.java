package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Key;
import io.github.redisscripts.KeyOf;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Reply;
import io.github.redisscripts.Script;
import io.github.redisscripts.Serialized;
import io.github.redisscripts.factory.RedisScriptFactoryBuilder;
import io.github.redisscripts.servers.RedisServer;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.serializer.RedisSerializer;

class KeyOfTest {

    @AutoClose
    private final Scripts fixture = new Scripts().on(RedisServer.shared());

    record Line(String sku) {}

    @Key(name = "stock", value = "${shop}:{<@tenant>}:<sku>:<size>")
    interface Stocked {
        @KeyOf("stock")
        String stockKey(String sku, int size);
    }

    @RedisScript
    @OnStatus(code = -1, raise = IllegalStateException.class)
    @Key(name = "stocks", value = "stock:<lines.sku>")
    @Key(name = "session", value = "session:<id>")
    interface Shop extends Stocked {
        @Script(source = "return KEYS.stock", reply = Reply.BARE)
        String sentStock(String sku, int size);

        @Script(source = "return KEYS.stocks", reply = Reply.BARE)
        List<String> sentStocks(List<Line> lines);

        @Script(source = "return KEYS.session", reply = Reply.BARE)
        byte[] sentSession(@Serialized("java") String id);

        @KeyOf("stocks")
        List<String> stockKeys(List<Line> lines);

        @KeyOf("stocks")
        List<byte[]> rawStockKeys(Line... lines);

        @KeyOf("session")
        byte[] sessionKey(@Serialized("java") String id);

        @KeyOf("session")
        String sessionText(@Serialized("java") String id);
    }

    private static void addConversions(RedisScriptFactoryBuilder builder) {
        builder.supplier("tenant", String.class, () -> "acme");
        builder.serializer("java", RedisSerializer.java());
    }

    @Test
    void givesTheKeyThatAScriptGets() {
        Shop shop = fixture.with(KeyOfTest::addConversions)
                .property("shop", "tea")
                .with(builder -> builder.keyPrefix("eu:"))
                .start(Shop.class);
        List<Line> lines = List.of(new Line("a"), new Line("\u4e91"));

        assertThat(shop.stockKey("cup", 3)).isEqualTo("eu:tea:{acme}:cup:3").isEqualTo(shop.sentStock("cup", 3));
        assertThat(shop.stockKeys(lines))
                .containsExactly("eu:stock:a", "eu:stock:\u4e91")
                .isEqualTo(shop.sentStocks(lines));
        assertThat(shop.stockKeys(List.of())).isEmpty();
        assertThat(shop.rawStockKeys(new Line("a")))
                .singleElement()
                .extracting(String::new)
                .isEqualTo("eu:stock:a");
        assertThat(shop.sessionKey("s")).isEqualTo(shop.sentSession("s"));

        assertThatThrownBy(() -> shop.sessionText("s"))
                .isInstanceOf(InvalidScriptArgumentException.class)
                .hasMessage("Shop.sessionText gives a key that is not UTF-8. Return byte[] in place of String.");
        assertThatThrownBy(() -> shop.stockKey("a:b", 3))
                .isInstanceOf(InvalidScriptArgumentException.class)
                .hasMessageContainingAll("Shop.stockKey has no key: ", "parameter 'sku'");
    }

    @RedisScript
    @Key(name = "stock", value = "stock:<sku>")
    @Key(name = "stocks", value = "stock:<skus>")
    @Key(name = "session", value = "session:<id>")
    interface Faulty {
        @Script(source = "return KEYS.session")
        byte[] sentSession(@Serialized("java") String id);

        @KeyOf("session")
        byte[] unserialized(String id);

        @KeyOf("stok")
        String misspelt(String sku);

        @KeyOf("stock")
        String renamed(String id);

        @KeyOf("stock")
        List<String> several(String sku);

        @KeyOf("stocks")
        String one(List<String> skus);

        @KeyOf("stock")
        long number(String sku);

        @KeyOf("stock")
        String unwritable(Thread sku);

        @KeyOf("stock")
        @Script(readOnly = true)
        String scripted(@Arg String sku);

        @KeyOf("stock")
        default String withBody(String sku) {
            return sku;
        }
    }

    @Test
    void aWrongDeclarationStopsStartupAndTheBuild() {
        assertThat(fixture.with(KeyOfTest::addConversions).report(Faulty.class).replaceAll("\\s+", " "))
                .contains(
                        "Faulty.misspelt Faulty has no key named 'stok'. Its keys are stock, stocks, session.",
                        "Faulty.renamed @KeyOf names the interface's key 'stock'.",
                        "The template of the @KeyOf's key does not use parameter 'id'. Remove it.",
                        "Faulty.several The template of 'stock' gives one key, so return String or byte[], not List<String>.",
                        "gives a key for each element, so return List<String> or List<byte[]>, not String.",
                        "so return String or byte[], not long.",
                        "Faulty.unwritable",
                        "Faulty.unserialized The scripts get 'session' as other bytes.",
                        "Faulty.scripted A @KeyOf method runs no script, and gives a key of its interface. Remove @Script and @Arg.",
                        "Method withBody has a body");
    }
}
