package io.github.redisscripts.internal.codec.arguments;

import io.github.redisscripts.internal.codec.ConversionFailure;
import io.github.redisscripts.internal.codec.JsonLibrary;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;

/**
 * The JSON of a value that is both sent and compared, so that the mapper writes it only once.
 *
 * @param sources the Java values behind arrays and objects, by the offset after the opening bracket
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never written to.
record WrittenJson(byte[] bytes, Map<Integer, Object> sources) {

    /** @param allSources false if only the sets are needed, since no member is ignored */
    static WrittenJson of(Object value, JsonLibrary.TracingWriter writer, boolean allSources) {
        if (value instanceof WrittenJson written) {
            return written;
        }
        Map<Integer, Object> sources = new HashMap<>();
        byte[] bytes = writer.write(value, (source, offset) -> {
            if (source instanceof Iterator) {
                throw new ConversionFailure("holds an Iterator, which can be read only once");
            }
            if (source instanceof Set || (allSources && source != null)) {
                sources.put(offset, source);
            }
        });
        return new WrittenJson(bytes, sources);
    }
}
