package io.github.redisscripts.internal.codec;

import java.lang.reflect.Member;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.ResolvableType;

/**
 * One generation of Jackson. A module adds an older generation in its {@code spring.factories}. It is created even
 * where that Jackson is absent.
 */
public interface JsonLibrary {

    /** The other methods are called only if this class is present. */
    String mapperClassName();

    /** The application's mapper, if it has one. */
    @Nullable Mapper mapperIn(BeanFactory beans);

    Mapper defaultMapper();

    /** Its functions throw {@link Failure}. */
    interface Mapper {

        /**
         * A generic type is given to Jackson, so that its elements keep their type information. A plain type is not,
         * because Jackson would then leave out the fields of a subclass.
         */
        Function<Object, byte[]> writer(ResolvableType type);

        /** Writes the same text as {@link #writer}. */
        TracingWriter tracingWriter(ResolvableType type);

        /**
         * The getters and fields that are written for the type, with their names. None if it is not written as a bean.
         */
        Map<Member, String> membersOf(ResolvableType type);

        /**
         * It refuses a float where an integer is declared, because cjson writes a number of over 14 digits as a rounded
         * float. It reads an empty object as a list where one is declared, because Lua has only one empty table.
         */
        Function<byte[], @Nullable Object> reader(ResolvableType type);

        /** A document as maps, lists, strings, booleans and exact numbers. */
        @Nullable Object parse(byte[] document);
    }

    /** Writes JSON, and tells which Java value each array and object came from. */
    interface TracingWriter {

        /** The listener takes each value, if its serializer names one, and the offset after its opening bracket. */
        byte[] write(Object value, ObjIntConsumer<@Nullable Object> opened);
    }

    /**
     * Jackson's own message quotes the data, so this exception has only the kind of failure and the declared property.
     */
    final class Failure extends RuntimeException {

        /** @param path the names of properties, and no key of a map */
        public Failure(Exception cause, List<String> path) {
            super(
                    cause.getClass().getSimpleName() + (path.isEmpty() ? "" : " at '" + String.join(".", path) + "'"),
                    cause);
        }
    }
}
