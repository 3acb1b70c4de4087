package io.github.redisscripts.internal.client.timing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.servers.TestScheduler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("any-server")
class WaitQueueTest {

    private final TestScheduler clock = new TestScheduler();
    private final WaitQueue queue = new WaitQueue(clock);
    private final WaitQueue.Signal signal = queue.newSignal();
    private final List<Integer> woken = new CopyOnWriteArrayList<>();

    private WaitQueue.Waiter await(WaitQueue.Signal awaited, int started) {
        return queue.add(awaited, queue.mark(), started, () -> woken.add(started));
    }

    private List<Integer> wokenAfter(long millis) {
        clock.advance(Duration.ofMillis(millis));
        clock.advance(Duration.ZERO);
        return woken;
    }

    @Test
    void signalWakesItsOwnCallersOnceAndOldestFirst() {
        await(signal, 3);
        await(queue.newSignal(), 2);
        await(signal, 1);
        await(signal, 4).leave();

        signal.fire();
        signal.fire();

        assertThat(wokenAfter(0)).containsExactly(1, 3);
        assertThat(queue.size()).isOne();
    }

    @Test
    void eventBetweenLookingAndWaitingIsNotLost() {
        long beforeSignal = queue.mark();
        signal.fire();
        queue.add(signal, beforeSignal, 1, () -> woken.add(1));
        long beforeAll = queue.mark();
        queue.wakeAll();
        queue.add(signal, beforeAll, 2, () -> woken.add(2));
        await(signal, 3);

        assertThat(wokenAfter(0)).containsExactly(1, 2);
    }

    @Test
    void pausesGrowToALimit() {
        await(queue.pause(0), 1);
        await(queue.pause(1), 2);
        await(queue.pause(1_000), 3);

        assertThat(wokenAfter(4)).isEmpty();
        assertThat(wokenAfter(1)).containsExactly(1);
        assertThat(wokenAfter(314)).containsExactly(1, 2);
        assertThat(wokenAfter(1)).containsExactly(1, 2, 3);
    }
}
