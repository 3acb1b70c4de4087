package io.github.redisscripts.sample.sale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.BDDMockito.given;

import io.github.redisscripts.sample.Http;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
@DirtiesContext
class SaleControllerTest {

    @LocalServerPort
    int port;

    @MockitoBean
    FlashSale sale;

    @Test
    void tellsTheBuyerWhatIsLeft() {
        given(sale.buy("tea", "ann", 5)).willReturn(new Purchase.SoldOut(2));

        Http.Response response = new Http(port).send("POST /sales/tea/purchases?user=ann&quantity=5");

        assertThat(response.at("/available").asInt()).isEqualTo(2);
    }

    @Test
    void interfacesThatAreNotMockedStillRunTheirScripts() {
        new Http(port).send("PUT /sales/jam?stock=4&seconds=600").expect(201);

        assertThat(new Http(port).send("GET /sales/jam").at("/remaining").asInt())
                .isEqualTo(4);
    }
}
