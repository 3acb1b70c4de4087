package io.github.redisscripts.internal.codec.replies;

import static io.github.redisscripts.internal.codec.replies.ResultSignature.checksum;
import static io.github.redisscripts.internal.codec.replies.ResultSignature.codesOf;
import static java.util.Objects.requireNonNull;

import io.github.redisscripts.Reply;
import io.github.redisscripts.internal.codec.replies.ResultSignature.Shape;
import io.github.redisscripts.internal.codec.replies.ResultSignature.Status;
import io.github.redisscripts.internal.contract.ResultSpec;
import io.github.redisscripts.internal.contract.StatusSpec;
import io.github.redisscripts.internal.contract.StatusSpec.BareCodes;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes and reads a {@link ResultSignature}. The bytes are stored data: read docs/internals/receipt-format.md before
 * changing them.
 */
final class SignatureFormat {

    /** The letter of each {@link BareCodes}. */
    private static final Map<BareCodes, Character> LETTERS =
            Map.of(BareCodes.ALL, 'A', BareCodes.NEGATIVE, 'N', BareCodes.NONE, 'X');

    private SignatureFormat() {}

    static byte[] write(ResultType type) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        IdentityHashMap<Decoder, Integer> written = new IdentityHashMap<>();
        ResultSpec spec = type.spec();
        try {
            out.writeByte(spec.reply().name().charAt(0));
            out.writeInt(checksum(spec.kind().name()));
            write(type.value().content(), out, written);
            for (StatusSpec status : spec.statuses()) {
                out.writeInt(codesOf(status));
                out.writeInt(checksum(status.label()));
                out.writeByte(requireNonNull(LETTERS.get(status.bare())));
                out.writeShort(type.constructorsOf(status).size());
                for (RecordDecoder constructor : type.constructorsOf(status)) {
                    write(constructor, out, written);
                }
            }
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
        return bytes.toByteArray();
    }

    private static void write(Decoder type, DataOutputStream out, IdentityHashMap<Decoder, Integer> written)
            throws IOException {
        List<Decoder.Part> parts = type.parts();
        Integer earlier = parts.isEmpty() ? null : written.putIfAbsent(type, written.size() + 1);
        out.writeShort(earlier != null ? -earlier : parts.size());
        if (earlier == null) {
            out.writeInt(checksum(type.label()));
            for (Decoder.Part part : parts) {
                out.writeInt(checksum(part.name()));
                write(part.decoder().content(), out, written);
            }
        }
    }

    static ResultSignature read(byte[] stored) {
        ByteBuffer in = ByteBuffer.wrap(stored);
        List<Shape> read = new ArrayList<>();
        ResultSignature signature = new ResultSignature(formOf(in.get()), in.getInt(), read(in, read), new HashMap<>());
        while (in.hasRemaining()) {
            int codes = in.getInt();
            int name = in.getInt();
            BareCodes bare = bareCodesOf(in.get());
            List<Shape> constructors = new ArrayList<>();
            for (int count = in.getShort(); count > 0; count--) {
                constructors.add(read(in, read));
            }
            signature.statuses().putIfAbsent(codes, new Status(name, bare, constructors));
        }
        return signature;
    }

    private static Shape read(ByteBuffer in, List<Shape> read) {
        int count = in.getShort();
        if (count < 0) {
            return read.get(-count - 1);
        }
        Shape shape = new Shape(in.getInt());
        if (count > 0) {
            read.add(shape);
        }
        for (int i = 0; i < count; i++) {
            shape.parts().put(in.getInt(), read(in, read));
        }
        return shape;
    }

    static Reply formOf(byte letter) {
        return switch (letter) {
            case 'T' -> Reply.TUPLE;
            case 'E' -> Reply.EITHER;
            default -> Reply.BARE;
        };
    }

    private static BareCodes bareCodesOf(byte letter) {
        return switch (letter) {
            case 'A' -> BareCodes.ALL;
            case 'N' -> BareCodes.NEGATIVE;
            default -> BareCodes.NONE;
        };
    }
}
