package io.github.redisscripts.internal.client.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.internal.client.protocol.RespWriter;
import io.github.redisscripts.internal.client.protocol.Result;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A command of fixed words, with a future for its result. */
public final class Query extends Command {

    private static final List<byte[]> ASKING = words("ASKING");

    private final List<byte[]> words;
    private final boolean asking;
    private final CompletableFuture<Result> result = new CompletableFuture<>();

    Query(List<byte[]> words) {
        this(words, false);
    }

    Query(List<byte[]> words, boolean asking) {
        this.asking = asking;
        this.words = words;
    }

    public static List<byte[]> words(String... words) {
        return Stream.of(words).map(word -> word.getBytes(UTF_8)).toList();
    }

    public static List<byte[]> concat(List<byte[]> first, List<byte[]> rest) {
        return Stream.concat(first.stream(), rest.stream()).toList();
    }

    public CompletableFuture<Result> result() {
        return result;
    }

    @Override
    protected void write(RespWriter out) {
        if (asking) {
            out.command(ASKING);
        }
        out.command(words);
    }

    @Override
    protected int replies() {
        return asking ? 2 : 1;
    }

    @Override
    protected void ended(Result end) {
        result.complete(end);
    }
}
