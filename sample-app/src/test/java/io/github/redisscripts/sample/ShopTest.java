package io.github.redisscripts.sample;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.sample.sale.Sales;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.test.annotation.DirtiesContext;

/** Drives the sample over HTTP, on the Redis that it starts for itself. */
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT, properties = "shop.limits.refill=1h")
@DirtiesContext
class ShopTest {

    private final Http http;
    private final StringRedisTemplate redis;
    private final Sales sales;

    ShopTest(@LocalServerPort int port, @Autowired StringRedisTemplate redis, @Autowired Sales sales) {
        this.http = new Http(port);
        this.redis = redis;
        this.sales = sales;
    }

    @Test
    void opensASaleOnceAndLetsAllItsKeysExpire() {
        http.send("GET /sales/tea").expectProblem(404);
        http.send("PUT /sales/tea?stock=2&seconds=600").expect(201);
        http.send("PUT /sales/tea?stock=9&seconds=600").expectProblem(409);
        http.send("POST /sales/tea/purchases?user=ann").expect(201);

        assertThat(remaining(http.send("GET /sales/tea"))).isEqualTo(1);
        assertThat(redis.keys("sale:{tea}:*"))
                .hasSize(2)
                .allSatisfy(key -> assertThat(redis.getExpire(key)).isBetween(1L, 600L));
    }

    @Test
    void doesNotOpenASaleOfALockedProduct() {
        http.send("PUT /locks/oil?owner=ann").expect(204);

        http.send("PUT /sales/oil?stock=2&seconds=600").expectProblem(423);
        http.send("GET /sales/oil").expectProblem(404);
    }

    @Test
    void sellsOnceToEachUserWhileStockLasts() {
        http.send("PUT /sales/jam?stock=3&seconds=600").expect(201);

        assertThat(remaining(http.send("POST /sales/jam/purchases?user=ann&quantity=2")))
                .isEqualTo(1);
        assertThat(http.send("POST /sales/jam/purchases?user=ann")
                        .expectProblem(409)
                        .at("/title")
                        .asString())
                .isEqualTo("Already bought");
        assertThat(http.send("POST /sales/jam/purchases?user=bob&quantity=2")
                        .expectProblem(409)
                        .at("/available")
                        .asLong())
                .isEqualTo(1);
    }

    @Test
    void sellsExactly100ItemsTo5000CompetingBuyers() throws Exception {
        http.send("PUT /sales/rush?stock=100&seconds=600").expect(201);
        List<Callable<Http.Response>> buyers = IntStream.range(0, 5_000)
                .<Callable<Http.Response>>mapToObj(user -> () -> http.send("POST /sales/rush/purchases?user=u" + user))
                .toList();

        List<Long> remainders = new ArrayList<>();
        ExecutorService threads = Executors.newFixedThreadPool(200);
        try {
            for (Future<Http.Response> answer : threads.invokeAll(buyers, 3, TimeUnit.MINUTES)) {
                if (answer.get().status() == 201) {
                    remainders.add(remaining(answer.get()));
                } else {
                    assertThat(answer.get().expectProblem(409).at("/title").asString())
                            .isEqualTo("Sold out");
                }
            }
        } finally {
            threads.shutdownNow();
        }

        assertThat(remainders).hasSize(100).doesNotHaveDuplicates().allMatch(left -> left >= 0 && left < 100);
        assertThat(redis.opsForValue().get(sales.stockKey("rush"))).isEqualTo("0");
        assertThat(redis.opsForSet().members(sales.buyersKey("rush")))
                .filteredOn(user -> !user.isEmpty())
                .hasSize(100);
    }

    @Test
    void restocksOnlyAnOpenSale() {
        http.send("POST /sales/rye/restocks?quantity=5").expectProblem(410);
        http.send("PUT /sales/rye?stock=1&seconds=600").expect(201);

        assertThat(remaining(http.send("POST /sales/rye/restocks?quantity=5"))).isEqualTo(6);
    }

    @Test
    void deductsDownToZeroAndNoFurther() {
        http.send("PUT /sales/fig?stock=5&seconds=600").expect(201);

        http.send("POST /sales/fig/deductions?quantity=6").expectProblem(409);
        assertThat(remaining(http.send("POST /sales/fig/deductions?quantity=5")))
                .isZero();
    }

    @Test
    void checksOutAWholeCartOrNothing() {
        http.send("POST /warehouses/main/stock/tea?quantity=5").expect(200);
        http.send("POST /warehouses/main/stock/jam?quantity=1").expect(200);
        String cart = "[{\"sku\":\"tea\",\"quantity\":2},{\"sku\":\"jam\",\"quantity\":1}]";
        String teaTwice = cart.replace("jam", "tea").replace("1", "2");

        assertThat(http.send("POST /warehouses/main/orders", cart)
                        .expect(201)
                        .at("/number")
                        .asInt())
                .isEqualTo(1);
        assertThat(http.send("POST /warehouses/main/orders", cart)
                        .expectProblem(409)
                        .at("/sku")
                        .asString())
                .isEqualTo("jam");
        assertThat(http.send("POST /warehouses/main/orders", teaTwice)
                        .expectProblem(409)
                        .at("/available")
                        .asInt())
                .isEqualTo(3);

        assertThat(remaining(http.send("GET /warehouses/main/stock/tea"))).isEqualTo(3);
        assertThat(remaining(http.send("GET /warehouses/main/stock/jam"))).isZero();
    }

    @Test
    void transfersOnceForEachIdempotencyKey() {
        String transfer = "POST /wallets/ann/transfers?to=bob&cents=";
        http.send("POST /wallets/ann/deposits?cents=1000").expect(200);

        for (int attempt = 0; attempt < 2; attempt++) {
            Http.Response response = http.send(transfer + 300, "", "Idempotency-Key", "first");
            assertThat(cents(response)).isEqualTo(700);
            assertThat(response.headers().firstValue("Idempotent-Replayed").isPresent())
                    .isEqualTo(attempt > 0);
        }
        http.send(transfer + 301, "", "Idempotency-Key", "first").expectProblem(422);
        http.send(transfer + 701, "", "Idempotency-Key", "second").expectProblem(409);
        http.send(transfer + 1).expectProblem(400);

        assertThat(cents(http.send("GET /wallets/ann"))).isEqualTo(700);
        assertThat(cents(http.send("GET /wallets/bob"))).isEqualTo(300);
    }

    @Test
    void letsSupportLookUpATransferAndForgetOnlyARefusal() {
        String transfer = " /wallets/cy/transfers?to=di&cents=300";
        http.send("GET /wallets/cy/transfers", "", "Idempotency-Key", "rent").expectProblem(404);
        http.send("POST" + transfer, "", "Idempotency-Key", "rent").expectProblem(409);
        http.send("POST /wallets/cy/deposits?cents=1000").expect(200);
        http.send("GET /wallets/cy/transfers", "", "Idempotency-Key", "rent").expectProblem(409);

        http.send("DELETE /wallets/cy/transfers", "", "Idempotency-Key", "rent").expect(204);
        assertThat(cents(http.send("POST" + transfer, "", "Idempotency-Key", "rent")))
                .isEqualTo(700);

        assertThat(cents(http.send("GET /wallets/cy/transfers", "", "Idempotency-Key", "rent")))
                .isEqualTo(700);
        http.send("DELETE /wallets/cy/transfers", "", "Idempotency-Key", "rent").expectProblem(409);
        assertThat(cents(http.send("GET /wallets/di"))).isEqualTo(300);
    }

    private static long cents(Http.Response response) {
        return response.expect(200).at("/cents").asLong();
    }

    @Test
    void writesAProductUnlessItsKeyHoldsSomethingElse() {
        redis.opsForValue().set("product:{old}", "text");

        http.send("PATCH /products/old", "{\"name\":\"Tea\"}").expectProblem(409);
        assertThat(http.send("PATCH /products/new", "{\"name\":\"Tea\",\"origin\":\"云南\"}")
                        .at("/fields")
                        .asInt())
                .isEqualTo(2);
        assertThat(redis.opsForHash().entries("product:{new}")).isEqualTo(Map.of("name", "Tea", "origin", "云南"));
    }

    @Test
    void countsClaimsUpToTheCap() {
        for (int number = 1; number <= 3; number++) {
            assertThat(http.send("POST /coupons/spring/claims")
                            .expect(201)
                            .at("/number")
                            .asInt())
                    .isEqualTo(number);
        }
        http.send("POST /coupons/spring/claims").expectProblem(410);
        assertThat(redis.opsForValue().get("coupon:{spring}:claims")).isEqualTo("3");
    }

    @Test
    void allowsABurstAndThenOneRequestForEachIntervalThatPasses() {
        for (int left = 4; left >= 0; left--) {
            assertThat(remaining(http.send("POST /clients/ann/requests"))).isEqualTo(left);
        }
        Http.Response refused = http.send("POST /clients/ann/requests").expectProblem(429);
        assertThat(refused.headers().firstValueAsLong("Retry-After").orElseThrow())
                .isBetween(3_000L, 3_600L);

        // As if an hour had passed.
        redis.opsForValue().decrement("client:{ann}:bucket", Duration.ofHours(1).toMillis());
        http.send("POST /clients/ann/requests").expect(200);
        http.send("POST /clients/ann/requests").expectProblem(429);
    }

    @Test
    void letsOnlyTheOwnerRenewOrReleaseALock() {
        http.send("PUT /locks/door?owner=ann").expect(204);
        http.send("PUT /locks/door?owner=ann").expect(204);
        assertThat(redis.getExpire(sales.lockKey("door"))).isBetween(1L, 30L);

        http.send("PUT /locks/door?owner=bob").expectProblem(423);
        http.send("DELETE /locks/door?owner=bob").expectProblem(423);
        http.send("DELETE /locks/door?owner=ann").expect(204);
        http.send("DELETE /locks/door?owner=ann").expectProblem(404);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POST /sales/bad/purchases                        |                       | 'user'
            POST /sales/bad/purchases?user=                  |                       | user must be
            POST /sales/bad/purchases?user=ann&quantity=0    |                       | quantity
            POST /sales/bad/purchases?user=ann&quantity=-1   |                       | quantity
            POST /sales/bad/purchases?user=ann&quantity=1.5  |                       | quantity
            POST /sales/bad/restocks?quantity=3000000000     |                       | quantity
            PUT /sales/bad?stock=1&seconds=0                 |                       | seconds
            PUT /sales/%7Dbad?stock=1&seconds=1              |                       | sku must be
            POST /warehouses/bad/orders                      | []                    | lines
            POST /warehouses/bad/orders                      | [null]                | lines
            POST /warehouses/bad/orders                      | [{"sku":"a","quantity":-1}] | lines
            POST /warehouses/bad/orders                      | [{"sku":"}","quantity":1}]  | lines
            PATCH /products/bad                              | {}                    | fields
            PATCH /products/bad                              | {"name":null}         | fields
            PATCH /products/bad                              | {"name":"\\ud800"}    | cannot be stored
            PATCH /products/bad                              | [                     | read
            """)
    void refusesABadRequestAndWritesNothing(String request, String body, String detail) {
        Http.Response response = http.send(request, body == null ? "" : body);

        assertThat(response.expectProblem(400).at("/detail").asString()).contains(detail);
        assertThat(redis.keys("*bad*")).isEmpty();
    }

    @Test
    void hidesAScriptsErrorFromTheClient() {
        redis.opsForList().leftPush(sales.stockKey("list"), "x");

        assertThat(http.send("GET /sales/list").expectProblem(500).body()).doesNotContain("WRONGTYPE", ".lua");
    }

    private static long remaining(Http.Response response) {
        return response.at("/remaining").asLong();
    }
}
