package io.github.redisscripts.sample.limit;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param coupons how often each coupon can be claimed
 * @param burst how many requests a client may make at once
 * @param refill how long a client takes to earn one more
 */
@ConfigurationProperties("shop.limits")
record LimitProperties(
        @DefaultValue("3") int coupons,
        @DefaultValue("5") int burst,
        @DefaultValue("2s") Duration refill) {}
