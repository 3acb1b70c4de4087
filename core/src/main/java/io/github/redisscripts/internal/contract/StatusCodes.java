package io.github.redisscripts.internal.contract;

import io.github.redisscripts.Status;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The status codes of one {@code @Status} or {@code @OnStatus}. */
public record StatusCodes(List<Range> ranges, List<String> texts) {

    static StatusCodes of(int[] numbers, String[] texts, Range... ranges) {
        return new StatusCodes(
                Stream.concat(IntStream.of(numbers).mapToObj(code -> new Range(code, code)), Stream.of(ranges))
                        .toList(),
                List.of(texts));
    }

    /** Without a {@code @Status}, the name of the case is its code. */
    static StatusCodes of(@Nullable Status status, String name) {
        return status != null ? of(status.value(), status.text()) : new StatusCodes(List.of(), List.of(name));
    }

    public boolean contains(long code) {
        for (int i = 0; i < ranges.size(); i++) {
            if (ranges.get(i).contains(code)) {
                return true;
            }
        }
        return false;
    }

    /** The single code, or the range, that declares a code that this contains. */
    public String rangeOf(long code) {
        return ranges.stream()
                .filter(range -> range.contains(code))
                .findFirst()
                .orElseThrow()
                .toString();
    }

    boolean isEmpty() {
        return ranges.isEmpty() && texts.isEmpty();
    }

    boolean overlaps(StatusCodes other) {
        return !Collections.disjoint(texts, other.texts)
                || ranges.stream().anyMatch(range -> other.contains(range.from()))
                || other.ranges.stream().anyMatch(range -> contains(range.from()));
    }

    /** Such as {@code 0, 900..999, 'OK'}. */
    @Override
    public String toString() {
        return Stream.concat(
                        ranges.stream().map(Range::toString), texts.stream().map(text -> "'" + text + "'"))
                .collect(Collectors.joining(", "));
    }

    /** A range of codes, including both ends. */
    public record Range(int from, int to) {

        boolean contains(long code) {
            return from <= code && code <= to;
        }

        @Override
        public String toString() {
            if (from == to) {
                return Integer.toString(from);
            }
            String start = from == Integer.MIN_VALUE ? "" : Integer.toString(from);
            String end = to == Integer.MAX_VALUE ? "" : Integer.toString(to);
            return start + ".." + end;
        }
    }
}
