package io.github.redisscripts.sample.lock;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.sample.ScriptTestSupport;
import io.github.redisscripts.sample.lock.Locks.Release;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class LocksTest extends ScriptTestSupport {

    @Autowired
    private Locks locks;

    @Test
    void onlyItsOwnerRenewsOrReleasesALock() {
        assertThat(locks.tryLock("tea", "ann")).isTrue();
        assertThat(locks.tryLock("tea", "ann")).isTrue();
        assertThat(locks.tryLock("tea", "bob")).isFalse();

        assertThat(locks.release("tea", "bob")).isEqualTo(Release.NOT_OWNER);
        assertThat(locks.release("tea", "ann")).isEqualTo(Release.RELEASED);
        assertThat(locks.release("tea", "ann")).isEqualTo(Release.NOT_HELD);
    }

    @Test
    void lockIsFreeOnceItsLeaseHasRunOut() {
        locks.tryLock("tea", "ann", Duration.ofMinutes(10));

        probe.advance(Duration.ofMinutes(9));
        assertThat(locks.tryLock("tea", "bob")).isFalse();

        probe.advance(Duration.ofMinutes(1));
        assertThat(locks.tryLock("tea", "bob")).isTrue();
    }
}
