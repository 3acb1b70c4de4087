package io.github.redisscripts.internal.client;

import io.lettuce.core.api.StatefulConnection;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnection.PipeliningFlushPolicy;
import org.springframework.data.redis.connection.lettuce.LettuceConnection.PipeliningFlushState;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.RedisConnectionUtils;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Tells whether this thread is inside a MULTI or a pipeline of the application's own, which a call would overtake. */
public final class TemplateBatchGuard {

    private final RedisConnectionFactory factory;
    private final BooleanSupplier inPipeline;

    public TemplateBatchGuard(RedisConnectionFactory factory) {
        this.factory = factory;
        this.inPipeline = pipelineDetectorFor(factory);
    }

    /**
     * Spring binds nothing to the thread for {@code executePipelined(RedisCallback)}. Lettuce's factory tells its flush
     * policy of each pipeline. With any other factory, only the stack shows a pipeline.
     */
    private static BooleanSupplier pipelineDetectorFor(RedisConnectionFactory factory) {
        // The fields of a scoped proxy are empty.
        if (factory instanceof LettuceConnectionFactory lettuce
                && new DirectFieldAccessor(lettuce).getPropertyValue("pipeliningFlushPolicy")
                        instanceof PipeliningFlushPolicy policy) {
            PipelineWatch watch = policy instanceof PipelineWatch earlier ? earlier : new PipelineWatch(policy);
            lettuce.setPipeliningFlushPolicy(watch);
            // The first interface may be read inside a pipeline that began before the watch.
            if (TemplateFrames.isInsideExecutePipelined()) {
                watch.count(1);
            }
            return watch::isOpenOnThisThread;
        }
        return TemplateFrames::isInsideExecutePipelined;
    }

    public boolean isOpen() {
        if (inPipeline.getAsBoolean()) {
            return true;
        }
        if (!TransactionSynchronizationManager.hasResource(factory)) {
            return false;
        }
        RedisConnection bound = RedisConnectionUtils.getConnection(factory);
        try {
            return bound.isQueueing() || bound.isPipelined();
        } finally {
            RedisConnectionUtils.releaseConnection(bound, factory);
        }
    }

    /** The application's own policy, with a count of each thread's open pipelines. */
    private static final class PipelineWatch implements PipeliningFlushPolicy {

        private final PipeliningFlushPolicy policy;

        @SuppressWarnings("ThreadLocalUsage") // One for each factory.
        private final ThreadLocal<@Nullable Integer> depth = new ThreadLocal<>();

        PipelineWatch(PipeliningFlushPolicy policy) {
            this.policy = policy;
        }

        boolean isOpenOnThisThread() {
            if (depth.get() == null) {
                return false;
            }
            // A template always closes its pipeline. One that was opened by hand and never closed must not block
            // this thread's calls for ever.
            boolean inTemplate = TemplateFrames.isInsideExecutePipelined();
            if (!inTemplate) {
                depth.remove();
            }
            return inTemplate;
        }

        private void count(int change) {
            int open = Objects.requireNonNullElse(depth.get(), 0) + change;
            depth.set(open > 0 ? open : null);
        }

        @Override
        public PipeliningFlushState newPipeline() {
            PipeliningFlushState state = policy.newPipeline();
            return new PipeliningFlushState() {
                @Override
                public void onOpen(StatefulConnection<?, ?> connection) {
                    state.onOpen(connection);
                    count(1);
                }

                @Override
                public void onCommand(StatefulConnection<?, ?> connection) {
                    state.onCommand(connection);
                }

                @Override
                public void onClose(StatefulConnection<?, ?> connection) {
                    count(-1);
                    state.onClose(connection);
                }
            };
        }
    }
}
