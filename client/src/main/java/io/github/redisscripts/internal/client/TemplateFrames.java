package io.github.redisscripts.internal.client;

import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.core.RedisTemplate;

/** Looks on the current thread's stack for a template's pipeline. */
final class TemplateFrames {

    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private static final @Nullable Supplier<Class<?>[]> CLASSES = classesOnStack();

    private TemplateFrames() {}

    static boolean isInsideExecutePipelined() {
        // A walk that reads each frame's method costs several times as much as a list of the classes.
        if (CLASSES != null && !Arrays.asList(CLASSES.get()).contains(RedisTemplate.class)) {
            return false;
        }
        return STACK.walk(frames -> frames.anyMatch(frame -> frame.getDeclaringClass() == RedisTemplate.class
                && frame.getMethodName().contains("executePipelined")));
    }

    /** Null on a Java that no longer has {@code SecurityManager}. */
    private static @Nullable Supplier<Class<?>[]> classesOnStack() {
        try {
            Supplier<Class<?>[]> classes = ClassContext.create();
            return classes.get() != null ? classes : null;
        } catch (LinkageError | UnsupportedOperationException | SecurityException unavailable) {
            return null;
        }
    }

    /**
     * This class is never installed as the security manager. Java 17 has no other quick way to list the classes on the
     * stack.
     */
    @SuppressWarnings("removal")
    private static final class ClassContext extends SecurityManager implements Supplier<Class<?>[]> {

        static Supplier<Class<?>[]> create() {
            return new ClassContext();
        }

        @Override
        public Class<?>[] get() {
            return getClassContext();
        }
    }
}
