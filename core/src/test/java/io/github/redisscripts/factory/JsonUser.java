package io.github.redisscripts.factory;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Json;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;

/** An application that a test loads and unloads. */
public final class JsonUser {

    private JsonUser() {}

    public record Item(String name) {}

    @RedisScript
    public interface Echo {
        @Json
        @Script(source = "return ARGV.item")
        Item echo(@Arg @Json Item item);
    }

    public static String echo(RedisScriptFactory factory) {
        return factory.create(Echo.class).echo(new Item("tea")).name();
    }
}
