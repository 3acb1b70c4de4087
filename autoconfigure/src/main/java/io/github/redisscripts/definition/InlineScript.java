package io.github.redisscripts.definition;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Function;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.Resource;

/** The Lua of a {@code @Script(source = ...)}, as if it were a file in the interface's folder. */
final class InlineScript extends ByteArrayResource {

    static final String NAME = "@Script(source)";

    private final Function<String, Resource> folder;

    InlineScript(String source, Function<String, Resource> folder) {
        super(source.getBytes(UTF_8), NAME);
        this.folder = folder;
    }

    @Override
    public Resource createRelative(String path) {
        return folder.apply(path);
    }
}
