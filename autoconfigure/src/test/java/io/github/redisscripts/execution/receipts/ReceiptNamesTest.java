package io.github.redisscripts.execution.receipts;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Holds the names and fingerprints against the format in docs/exactly-once.md. */
class ReceiptNamesTest {

    private static final int THREADS = 8;

    @Test
    void callsThatOverlapGetTheDocumentedHashes() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            List<Callable<Void>> work = IntStream.range(0, THREADS)
                    .<Callable<Void>>mapToObj(seed -> () -> {
                        checkRequests("scope-" + seed, new Random(seed));
                        return null;
                    })
                    .toList();
            for (Future<Void> done : threads.invokeAll(work)) {
                done.get();
            }
        } finally {
            threads.shutdown();
        }
    }

    private static void checkRequests(String scope, Random random) throws NoSuchAlgorithmException {
        Receipts receipts = Receipts.ofCallersIds("r:", Duration.ofDays(1), scope, false);
        for (int i = 0; i < 2_000; i++) {
            byte[] id = anyBytes(random);
            List<byte[]> values = new ArrayList<>();
            for (int left = 1 + random.nextInt(5); left > 0; left--) {
                values.add(anyBytes(random));
            }
            int keyCount = 1 + random.nextInt(values.size());

            ReceiptId receipt = receipts.forId(id, values, keyCount);

            byte[] name = Arrays.copyOf(hash(0, List.of(scope.getBytes(UTF_8), values.get(0), id)), 20);
            assertThat(new String(receipt.key(), US_ASCII))
                    .startsWith("r:{")
                    .endsWith("}" + Base64.getUrlEncoder().withoutPadding().encodeToString(name));
            assertThat(receipt.head())
                    .isEqualTo(ByteBuffer.allocate(17)
                            .put((byte) '1')
                            .put(hash(keyCount, values), 0, 16)
                            .array());
        }
    }

    private static byte[] anyBytes(Random random) {
        byte[] bytes = new byte[random.nextInt(257)];
        random.nextBytes(bytes);
        return bytes;
    }

    private static byte[] hash(int count, List<byte[]> parts) throws NoSuchAlgorithmException {
        ByteBuffer input = ByteBuffer.allocate(2_000).putInt(count);
        parts.forEach(part -> input.putInt(part.length).put(part));
        return MessageDigest.getInstance("SHA-256").digest(Arrays.copyOf(input.array(), input.position()));
    }
}
