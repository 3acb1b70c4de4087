package io.github.redisscripts.internal.codec.arguments;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.internal.codec.JsonFormat;
import io.github.redisscripts.internal.codec.JsonLibrary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.core.ResolvableType;

@Tag("any-server")
class CanonicalJsonTest {

    /** A long name is replaced by its hash, which sorts first. */
    private static final List<String> SORTED_NAMES = List.of(
            "x".repeat(300),
            "",
            "\0",
            "\0\0",
            "a",
            "a\0",
            "abcdef",
            "abcdefg",
            "abcdefg\0",
            "abcdefgh",
            "abcdefgé",
            "abcdefé",
            "aé",
            "b",
            "é",
            "\uffff",
            "😀");

    /** Receipts hold a hash of these bytes, so another order would refuse the repeat of a stored request. */
    @Test
    void membersAreSortedByTheUnsignedBytesOfTheirNames() {
        List<byte[]> parts = new ArrayList<>();
        for (String name : SORTED_NAMES) {
            Collections.addAll(parts, CanonicalBytes.text('s', name), CanonicalBytes.text('l', "true"));
        }
        byte[] expected = CanonicalBytes.tagged('{', CanonicalBytes.list(parts));
        JsonLibrary.TracingWriter writer = new JsonFormat().tracingWriter(ResolvableType.forClass(Object.class));
        List<String> names = new ArrayList<>(SORTED_NAMES);
        Random random = new Random(1);

        for (int round = 0; round < 100; round++) {
            Collections.shuffle(names, random);
            Map<String, Boolean> object = new LinkedHashMap<>();
            names.forEach(name -> object.put(name, true));

            assertThat(CanonicalJson.of(object, writer, null)).as("%s", names).isEqualTo(expected);
        }
    }
}
