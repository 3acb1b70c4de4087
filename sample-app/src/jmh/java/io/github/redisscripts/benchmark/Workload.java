package io.github.redisscripts.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.codec.Base16;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.springframework.core.io.ClassPathResource;

/** What every client runs. */
final class Workload {

    static final String SKU = "sku-1";
    static final String KEY = "stock:" + SKU;

    /** More than any run takes, so that every call deducts. */
    static final long STOCK = 1_000_000_000_000L;

    static final int PIPELINE = 10_000;
    static final int IN_FLIGHT = 256;

    static final String SCRIPT = read();
    static final String LONG_SCRIPT = SCRIPT + "--" + "x".repeat(4_094 - SCRIPT.length());

    private Workload() {}

    static String sha(String script) {
        return Base16.digest(script.getBytes(UTF_8));
    }

    private static String read() {
        try {
            return new ClassPathResource("benchmark/deduct.lua").getContentAsString(UTF_8);
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
    }
}
