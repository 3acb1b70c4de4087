package io.github.redisscripts.sample.limit;

import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.ScriptNotRunException;
import io.github.redisscripts.sample.Id;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@EnableConfigurationProperties(LimitProperties.class)
class LimitController {

    private final Limits limits;
    private final LimitProperties properties;

    LimitController(Limits limits, LimitProperties properties) {
        this.limits = limits;
        this.properties = properties;
    }

    @PostMapping("/coupons/{code}/claims")
    @ResponseStatus(HttpStatus.CREATED)
    Claim claim(@PathVariable @Id String code) {
        return limits.claim(code, properties.coupons())
                .map(Claim::new)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.GONE, "The coupon is used up."));
    }

    @PostMapping("/clients/{client}/requests")
    ResponseEntity<Object> request(@PathVariable @Id String client) {
        Limits.Token token;
        try {
            token = limits.take(client, properties.burst(), properties.refill());
        } catch (ScriptNotRunException | OutcomeUnknownException redisIsDown) {
            // Better no limit than no service. In a long outage the call fails at once, so this adds no delay.
            return ResponseEntity.noContent().build();
        }
        if (token instanceof Limits.Token.Refused refused) {
            long seconds = (refused.waitMillis() + 999) / 1_000;
            return ResponseEntity.of(ProblemDetail.forStatus(HttpStatus.TOO_MANY_REQUESTS))
                    .header(HttpHeaders.RETRY_AFTER, Long.toString(seconds))
                    .build();
        }
        return ResponseEntity.ok(token);
    }

    record Claim(long number) {}
}
