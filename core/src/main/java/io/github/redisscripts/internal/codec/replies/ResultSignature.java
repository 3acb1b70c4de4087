package io.github.redisscripts.internal.codec.replies;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.Reply;
import io.github.redisscripts.internal.contract.StatusSpec;
import io.github.redisscripts.internal.contract.StatusSpec.BareCodes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * What a method's replies meant when a receipt was written. A later version of the method reads a stored reply only if
 * it means the same. This is stored data: see docs/internals/receipt-format.md before changing it.
 *
 * @param statuses by the checksum of their codes
 */
record ResultSignature(Reply form, int kind, Shape value, Map<Integer, Status> statuses) {

    record Status(int name, BareCodes bare, List<Shape> constructors) {}

    /** A type: the checksum of its label, and its parts by the checksums of their names. It may contain itself. */
    static final class Shape {

        private final int label;
        private final Map<Integer, Shape> parts = new LinkedHashMap<>();

        Shape(int label) {
            this.label = label;
        }

        int label() {
            return label;
        }

        Map<Integer, Shape> parts() {
            return parts;
        }
    }

    static int codesOf(StatusSpec status) {
        return checksum(status.codes().toString());
    }

    static int checksum(String text) {
        CRC32 crc = new CRC32();
        crc.update(text.getBytes(UTF_8));
        return (int) crc.getValue();
    }
}
