package io.github.redisscripts.contract;

/** What some status codes mean. */
public sealed interface StatusSpec {

    Codes codes();

    /** The simple name of the constant, record or exception. */
    String label();

    /** An enum constant with {@code @Status}. */
    record Constant(Codes codes, Enum<?> constant) implements StatusSpec {

        @Override
        public String label() {
            return constant.name();
        }
    }

    /** A record with {@code @Status}. */
    record Variant(Codes codes, ValueType type) implements StatusSpec {

        @Override
        public String label() {
            return type.raw().getSimpleName();
        }
    }

    /** An {@code @OnStatus}. */
    record Raised(Codes codes, Class<? extends RuntimeException> exception, boolean fromInterface)
            implements StatusSpec {

        @Override
        public String label() {
            return exception.getSimpleName();
        }
    }
}
