package io.github.redisscripts.internal.contract;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.contract.types.Creator;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.util.List;

/** What some status codes mean. */
public sealed interface StatusSpec {

    StatusCodes codes();

    /** The simple name of the constant, record or exception. */
    String label();

    /** Which of its codes give it when a value could stand in their place. */
    default BareCodes bare() {
        return BareCodes.ALL;
    }

    /** Which codes of an {@code @OnStatus} are taken from a bare reply of a method that returns a value. */
    enum BareCodes {
        ALL,
        /** For the interface's, since a count of 200 is not the 200 that it declares for other methods. */
        NEGATIVE,
        /** For a status that the script gives only as a {@code RESULT}. */
        NONE
    }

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

    /** A record of a sealed type. */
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

    /** An {@code @OnStatus}. */
    record Raised(StatusCodes codes, Class<? extends RuntimeException> exception, BareCodes bare)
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
