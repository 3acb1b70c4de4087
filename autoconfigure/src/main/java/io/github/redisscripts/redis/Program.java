package io.github.redisscripts.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.lettuce.core.codec.Base16;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** What Redis runs for one method: a script, or the library that wraps it as a function. */
public final class Program {

    private final byte[] source;
    private final String id;
    private final @Nullable String libraryPrefix;
    private final Traits traits;
    private final byte[] idArgument;
    private final LongAdder cacheMisses = new LongAdder();
    private final LongAdder retries = new LongAdder();

    private Program(byte[] source, String id, @Nullable String libraryPrefix, Traits traits) {
        this.source = source;
        this.id = id;
        this.libraryPrefix = libraryPrefix;
        this.traits = traits;
        this.idArgument = Resp.bulk(id);
    }

    public static Program script(byte[] source, Traits traits) {
        return new Program(source, sha1(source), null, traits);
    }

    /** The script as a function. The label goes into its name, for people to read. */
    public static Program function(byte[] script, Traits traits, String application, String label) {
        FunctionLibrary library = new FunctionLibrary(script, traits, application, label);
        return new Program(library.source(), library.name(), FunctionLibrary.prefixOf(application), traits);
    }

    static String sha1(byte[] bytes) {
        return Base16.digest(bytes);
    }

    /** The script's SHA, or the name of the function and of its library. */
    public String id() {
        return id;
    }

    public boolean isFunction() {
        return libraryPrefix != null;
    }

    /** The script's line for one that Redis reports. */
    public int scriptLine(int reported) {
        return isFunction() ? reported - FunctionLibrary.HEADER_LINES : reported;
    }

    /** How often a node did not have it. */
    public long cacheMisses() {
        return cacheMisses.sum();
    }

    /** How often a call was sent again for a reason other than a cache miss. */
    public long retries() {
        return retries.sum();
    }

    void countCacheMiss() {
        cacheMisses.increment();
    }

    void countRetry() {
        retries.increment();
    }

    Traits traits() {
        return traits;
    }

    byte[] source() {
        return source;
    }

    /** The id as a RESP argument. */
    byte[] idArgument() {
        return idArgument;
    }

    /** What the names of all the application's libraries start with. */
    String libraryPrefix() {
        return requireNonNull(libraryPrefix);
    }

    List<byte[]> loadCommand() {
        return List.of((isFunction() ? "FUNCTION" : "SCRIPT").getBytes(US_ASCII), "LOAD".getBytes(US_ASCII), source);
    }

    /** What is declared of a script. The flags are those of its {@code #!lua} line; null when it has none. */
    public record Traits(
            boolean readOnly, boolean idempotent, @Nullable List<String> flags) {

        boolean repeatable() {
            return readOnly || idempotent;
        }
    }
}
