package io.github.redisscripts.internal.execution;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Runs the callbacks that must not hold up an event loop or the timer's thread, which other calls share. */
final class CallbackThreads implements Executor {

    private static final int THREADS = 16;
    private static final long IDLE_SECONDS = 5;

    private final ThreadPoolExecutor pool =
            new ThreadPoolExecutor(THREADS, THREADS, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>());

    CallbackThreads() {
        CustomizableThreadFactory threads = new CustomizableThreadFactory("redis-scripts-callback-");
        threads.setDaemon(true);
        pool.setThreadFactory(threads);
        pool.allowCoreThreadTimeOut(true);
    }

    @Override
    public void execute(Runnable callback) {
        pool.execute(callback);
    }

    void start() {
        pool.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
    }

    /** Ends the idle threads. Unlike {@code shutdown()}, this allows a restart. */
    void stop() {
        pool.setKeepAliveTime(1, TimeUnit.MILLISECONDS);
    }
}
