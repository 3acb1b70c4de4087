package io.github.redisscripts.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.stream.Stream;

/** Writes commands in Redis's protocol. */
final class Resp {

    static final byte[] PING = "*1\r\n$4\r\nPING\r\n".getBytes(US_ASCII);

    private static final int CRLF = '\r' << 8 | '\n';

    private Resp() {}

    static List<byte[]> words(String... words) {
        return Stream.of(words).map(word -> word.getBytes(UTF_8)).toList();
    }

    /** An ASCII argument, ready to be written. */
    static byte[] bulk(String word) {
        return ("$" + word.length() + "\r\n" + word + "\r\n").getBytes(US_ASCII);
    }

    static void writeCommand(ByteBuf buffer, List<byte[]> words) {
        writeHeader(buffer, '*', words.size());
        writeArguments(buffer, words);
    }

    static void writeArguments(ByteBuf buffer, List<byte[]> values) {
        for (int i = 0; i < values.size(); i++) {
            writeArgument(buffer, values.get(i));
        }
    }

    static void writeArgument(ByteBuf buffer, byte[] value) {
        writeHeader(buffer, '$', value.length);
        buffer.writeBytes(value).writeShort(CRLF);
    }

    static void writeArgument(ByteBuf buffer, int number) {
        int digits = 1;
        for (int rest = number; rest > 9; rest /= 10) {
            digits++;
        }
        writeHeader(buffer, '$', digits);
        writeDigits(buffer, number);
        buffer.writeShort(CRLF);
    }

    static void writeHeader(ByteBuf buffer, char marker, int count) {
        buffer.writeByte(marker);
        writeDigits(buffer, count);
        buffer.writeShort(CRLF);
    }

    private static void writeDigits(ByteBuf buffer, int number) {
        if (number > 9) {
            writeDigits(buffer, number / 10);
        }
        buffer.writeByte('0' + number % 10);
    }
}
