package io.github.redisscripts.sample;

import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Prints some requests to begin with. */
@Component
class ThingsToTry {

    private static final String REQUESTS = """

            The sample is running. Try, in this order:

              curl -i -X PUT  '{url}/sales/tea?stock=2&seconds=600'     # 201, and 409 once it is open
              curl -i -X POST '{url}/sales/tea/purchases?user=ann'      # 201, and 409 the second time
              curl -i -X POST '{url}/sales/tea/purchases?user=bob&quantity=5'   # 409: one is left
              curl -i -X POST '{url}/sales/tea/restocks?quantity=10'    # 200
              curl -i -X POST '{url}/sales/jam/restocks?quantity=10'    # 410: no such sale is open
              curl -i -X POST '{url}/clients/ann/requests'              # 200, and 429 after a burst
              curl -i -X PUT  '{url}/locks/jam?owner=ann'               # 204, and 423 for another owner

            A cart is checked out whole or not at all:

              curl -X POST '{url}/warehouses/main/stock/tea?quantity=5'
              curl -X POST '{url}/warehouses/main/stock/jam?quantity=1'
              curl -i '{url}/warehouses/main/orders' -H 'Content-Type: application/json' \\
                -d '[{"sku":"tea","quantity":2},{"sku":"jam","quantity":1}]'   # 201, then 409 with no tea taken

            Send the transfer twice. Both answers say 700, and the money moves once:

              curl -X POST '{url}/wallets/ann/deposits?cents=1000'
              curl -X POST '{url}/wallets/ann/transfers?to=bob&cents=300' -H 'Idempotency-Key: first'
              curl -X POST '{url}/wallets/ann/transfers?to=bob&cents=300' -H 'Idempotency-Key: first'
              curl '{url}/wallets/bob'                                  # 300
              curl '{url}/wallets/ann/transfers' -H 'Idempotency-Key: first'   # 700, from its receipt

            See what runs:

              curl '{url}/actuator/redisscripts'
              curl '{url}/actuator/health'

            Stop it with Ctrl-C.
            """;

    @EventListener
    void print(ApplicationReadyEvent event) {
        String port = event.getApplicationContext().getEnvironment().getProperty("local.server.port");
        if (port != null) {
            System.out.println(REQUESTS.replace("{url}", "http://127.0.0.1:" + port));
        }
    }
}
