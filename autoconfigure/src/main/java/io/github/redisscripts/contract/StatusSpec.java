package io.github.redisscripts.contract;

import io.github.redisscripts.contract.types.ValueType;

/** What some status codes mean. */
public sealed interface StatusSpec {

    StatusCodes codes();

    /** The simple name of the constant, record or exception. */
    String label();

    /** An enum constant with {@code @Status}. */
    record Constant(StatusCodes codes, Enum<?> constant) implements StatusSpec {

        @Override
        public String label() {
            return constant.name();
        }
    }

    /** A record with {@code @Status}. */
    record Variant(StatusCodes codes, ValueType type) implements StatusSpec {

        @Override
        public String label() {
            return type.raw().getSimpleName();
        }
    }

    /** An {@code @OnStatus}. */
    record Raised(StatusCodes codes, Class<? extends RuntimeException> exception, boolean fromInterface)
            implements StatusSpec {

        @Override
        public String label() {
            return exception.getSimpleName();
        }
    }
}
