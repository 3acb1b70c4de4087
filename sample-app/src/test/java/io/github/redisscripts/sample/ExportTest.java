package io.github.redisscripts.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import io.github.redisscripts.RedisScript;
import io.github.redisscripts.sample.local.LocalRedis;
import io.github.redisscripts.test.ScriptChecks;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.redis.test.autoconfigure.DataRedisTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.ReflectionUtils;

/** Each script of the sample, exported and run by redis-cli, against its method. */
@DataRedisTest
@Import(ScriptTestSupport.Server.class)
class ExportTest {

    private static final Duration MINUTE = Duration.ofMinutes(1);

    /** So far ahead that a bucket which is full again by then does not depend on the clock. */
    private static final String YEAR_3000 = "32503680000000";

    @TempDir
    private static Path folder;

    @Autowired
    private ApplicationContext context;

    @Autowired
    private StringRedisTemplate redis;

    @Autowired
    private LocalRedis server;

    private final Set<String> compared = new HashSet<>();

    @BeforeAll
    static void export() throws IOException {
        ScriptChecks.main(new String[] {"target/classes", "--export=" + folder});
    }

    @Test
    void everyScriptStoresTheSameBytesAndGivesAReadableAnswer() throws Exception {
        redis.delete(redis.keys("*"));
        String sale = "sale:{tea}:stock sale:{tea}:buyers";
        compare("Sales.open", List.of("tea", 5, MINUTE), sale + " lock:{tea} , 5 60", "0");
        compare("Sales.deduct", List.of("tea", 1), "sale:{tea}:stock , 1", "4");
        compare("Sales.remaining", List.of("tea"), "sale:{tea}:stock", "4");
        compare("FlashSale.buy", List.of("tea", "ann", 3), sale + " , ann 3", "{\"RESULT\":0,\"remaining\":1}");
        compare("FlashSale.buy", List.of("tea", "bob", 3), sale + " , bob 3", "{\"RESULT\":200,\"available\":1}");
        compare("FlashSale.restock", List.of("tea", 2), "sale:{tea}:stock , 2", "0\n3");
        compare("Locks.tryLock", List.of("door", "ann", MINUTE), "lock:{door} , ann 60000", "1");
        compare("Locks.release", List.of("door", "ann"), "lock:{door} , ann", "0");
        compare("Limits.claim", List.of("x", 2), "coupon:{x}:claims , 2", "1");
        compare("Products.describe", List.of("tea", Map.of("colour", "green")), "product:{tea} , colour green", "0\n1");
        compare("Wallets.deposit", List.of("ann", 500), "{wallets}:ann , 500", "500");
        compare("Wallets.transfer", List.of("id", "ann", "bob", 200), "{wallets}:ann {wallets}:bob , 200", "0\n300");
        compare("Wallets.balance", List.of("bob"), "{wallets}:bob", "200");
        String stock = "warehouse:{w}:stock:tea";
        compare("Warehouses.receive", List.of("w", "tea", 9), stock + " , 9", "9");
        compare(
                "Warehouses.checkOut",
                List.of("w", List.of(line("tea", 2))),
                "warehouse:{w}:orders " + stock + " , tea 2",
                "{\"RESULT\":0,\"number\":1}");
        compare("Warehouses.level", List.of("w", "tea"), stock, "7");
        redis.opsForValue().set("client:{ann}:bucket", YEAR_3000);
        compare(
                "Limits.take",
                List.of("ann", 1_000, Duration.ofDays(365_000)),
                "client:{ann}:bucket , 1000 31536000000000",
                "{\"RESULT\":0,\"remaining\":998}");

        assertThat(folder.toFile().list()).containsExactlyInAnyOrderElementsOf(compared);
        assertThat(folder.resolve("Wallets.transfer.lua"))
                .content()
                .contains("-- KEYS[2] to: {wallets}:<to>", "-- ARGV[1] cents: int", "lacks the method's receipt")
                .doesNotContain("cmsgpack");
        assertThat(folder.resolve("Products.describe.lua"))
                .content()
                .contains("-- ARGV[...] fields: any number of (key: String; value: String)");
    }

    /** Runs the file on a copy of the data, in another database. */
    private void compare(String method, List<Object> parameters, String keysAndArguments, String answer)
            throws Exception {
        cli("-n 1 FLUSHDB");
        for (String key : redis.keys("*")) {
            cli("COPY " + key + " " + key + " DB 1");
        }
        String[] name = method.split("\\.", -1);
        ReflectionTestUtils.invokeMethod(scriptsNamed(name[0]), name[1], parameters.toArray());

        assertThat(cli("-n 1 --eval " + method + ".lua " + keysAndArguments))
                .as(method)
                .isEqualTo(answer);
        assertThat(contentOf(1)).as(method).isEqualTo(contentOf(0));
        compared.add(method + ".lua");
    }

    private Map<String, String> contentOf(int database) throws IOException {
        Map<String, String> content = new TreeMap<>();
        for (String key : cli("-n " + database + " KEYS *").lines().toList()) {
            if (!key.startsWith("redis-scripts:receipt:")) {
                boolean expires = !cli("-n " + database + " TTL " + key).equals("-1");
                content.put(key, expires + " " + valueOf(database, key));
            }
        }
        return content;
    }

    /** Quoted by redis-cli, so that every byte shows. A set is sorted, because its order differs between two copies. */
    private String valueOf(int database, String key) throws IOException {
        boolean isSet = cli("-n " + database + " TYPE " + key).equals("set");
        return cli("-n " + database + " --no-raw " + (isSet ? "SORT " + key + " ALPHA" : "DUMP " + key));
    }

    private Object scriptsNamed(String simpleName) {
        return context.getBeansWithAnnotation(RedisScript.class).values().stream()
                .filter(bean -> bean.toString().endsWith("." + simpleName))
                .findFirst()
                .orElseThrow();
    }

    private static Object line(String sku, int quantity) throws Exception {
        Class<?> type = Class.forName("io.github.redisscripts.sample.cart.Line");
        return ReflectionUtils.accessibleConstructor(type, String.class, int.class)
                .newInstance(sku, quantity);
    }

    private String cli(String arguments) throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                ("redis-cli -h " + LocalRedis.HOST + " -p " + server.port() + " " + arguments).split(" "));
        Process process;
        try {
            process =
                    command.directory(folder.toFile()).redirectErrorStream(true).start();
        } catch (IOException absent) {
            return abort("redis-cli is not installed");
        }
        return new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    }
}
