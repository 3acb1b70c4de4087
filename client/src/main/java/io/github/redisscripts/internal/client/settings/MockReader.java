package io.github.redisscripts.internal.client.settings;

import java.time.Duration;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.ThrowingSupplier;

/** Lets an application context start whose connection factory a test has replaced with a Mockito mock. */
final class MockReader implements FactoryReader {

    /** By reflection, because only tests have Mockito. A spy still has its settings. */
    static boolean isMock(Object factory) {
        ClassLoader loader = factory.getClass().getClassLoader();
        if (!ClassUtils.isPresent("org.mockito.Mockito", loader)) {
            return false;
        }
        return ThrowingSupplier.of(() -> {
                    Class<?> type = ClassUtils.forName("org.mockito.MockingDetails", loader);
                    Object details = ClassUtils.forName("org.mockito.Mockito", loader)
                            .getMethod("mockingDetails", Object.class)
                            .invoke(null, factory);
                    return Boolean.TRUE.equals(type.getMethod("isMock").invoke(details))
                            && !Boolean.TRUE.equals(type.getMethod("isSpy").invoke(details));
                })
                .get();
    }

    @Override
    public boolean isCluster() {
        return false;
    }

    @Override
    public Duration timeout() {
        return Duration.ZERO;
    }

    @Override
    public ServerSettings read() {
        throw new IllegalStateException(
                "it is a mock, so there is no server. Mock the script interface too, or use a real Redis");
    }
}
