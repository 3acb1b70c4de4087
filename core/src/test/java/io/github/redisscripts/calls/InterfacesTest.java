package io.github.redisscripts.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Reply;
import io.github.redisscripts.Script;
import io.github.redisscripts.scripts.Lua;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class InterfacesTest extends ContractTest {

    interface Repository<K, V> {
        @Lua("return redis.call('GET', KEYS.id)")
        Optional<V> find(@Key("item:<id>") K id);

        @Lua("return redis.call('INCRBY', KEYS.id, ARGV.by)")
        @OnStatus(code = -1, raise = IllegalStateException.class)
        @Script(reply = Reply.BARE)
        V add(@Key("item:<id>") K id, @Arg V by);

        default V findOr(K id, V fallback) {
            return find(id).orElse(fallback);
        }
    }

    @RedisScript
    interface Counts extends Repository<UUID, Long>, Supplier<String> {

        @Override
        Long add(UUID id, Long by);

        @Lua("return #ARGV")
        int size(@Arg String one);

        int size(@Arg String one, @Arg int... more);

        @Override
        default String get() {
            return join("a", "b");
        }

        default String join(String... parts) {
            return String.join("+", parts) + size("x");
        }

        @Override
        String toString();

        static int unrelated() {
            return 1;
        }
    }

    @RedisScript
    public interface Visible extends Function<String, Long> {
        @Override
        @Lua("return #ARGV.text")
        Long apply(@Arg String text);
    }

    private final UUID id = new UUID(0, 1);

    @Test
    void inheritedGenericMethodsTakeTheInterfacesTypes() {
        Counts counts = fixture.start(Counts.class);
        assertThat(counts.findOr(id, 9L)).isEqualTo(9);
        assertThat(counts.add(id, 2L)).isEqualTo(2);
        assertThat(counts.find(id)).contains(2L);
        assertThat(stored("item:" + id)).isEqualTo("2");
    }

    @Test
    void redeclaredMethodKeepsItsAnnotationsAndItsBridge() {
        Repository<UUID, Long> repository = fixture.start(Counts.class);
        assertThatThrownBy(() -> repository.add(id, -1L)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void overloadsShareAFileAndDefaultMethodsRunTheirBodies() {
        Counts counts = fixture.start(Counts.class);
        assertThat(counts.size("a", 1, 2)).isEqualTo(3);
        assertThat(counts.get()).isEqualTo("a+b1");
    }

    @Test
    void defaultMethodsOfTheJdkWork() {
        Visible visible = fixture.start(Visible.class);
        assertThat(visible.andThen(length -> length * 2).apply("abc")).isEqualTo(6);
    }

    @Test
    void objectsMethodsRunNoScript() {
        Counts counts = fixture.start(Counts.class, Visible.class);
        assertThat(counts)
                .isEqualTo(fixture.get(Counts.class))
                .isNotEqualTo(fixture.get(Visible.class))
                .hasToString("@RedisScript " + Counts.class.getName());
        assertThat(counts.hashCode()).isEqualTo(System.identityHashCode(counts));
    }
}
