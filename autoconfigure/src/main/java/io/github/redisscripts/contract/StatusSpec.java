package io.github.redisscripts.contract;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.contract.types.Creator;
import io.github.redisscripts.contract.types.ValueType;
import java.util.List;

/** What some status codes mean. */
public sealed interface StatusSpec {

    StatusCodes codes();

    /** The simple name of the constant, record or exception. */
    String label();

    /** The constructors that may take its payload. */
    default List<Creator> creators() {
        return List.of();
    }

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

        @Override
        public List<Creator> creators() {
            return List.of(requireNonNull(type.record()).creator());
        }
    }

    /**
     * An {@code @OnStatus}.
     *
     * @param yieldsToValues whether only its negative codes apply to a bare value: so it is for the interface's, and for
     *     one that the script only names
     */
    record Raised(StatusCodes codes, Class<? extends RuntimeException> exception, boolean yieldsToValues)
            implements StatusSpec {

        @Override
        public String label() {
            return exception.getSimpleName();
        }

        @Override
        public List<Creator> creators() {
            return Creator.allOf(exception);
        }
    }
}
