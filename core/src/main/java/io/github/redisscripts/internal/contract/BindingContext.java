package io.github.redisscripts.internal.contract;

import io.github.redisscripts.internal.contract.types.ValueType;
import java.util.List;
import java.util.function.Consumer;
import org.springframework.core.ResolvableType;

/** Tells the readers what the declarations do not show: what the script reads, and which beans exist. */
public interface BindingContext {

    /**
     * For reading a contract without its script. The method gets every key of the interface whose template it can fill.
     */
    BindingContext NONE = new BindingContext() {};

    /**
     * Whether the script reads {@code KEYS.name}.
     *
     * @param fillable whether the method has what the key's template needs
     */
    default boolean readsKey(String name, boolean fillable) {
        return fillable;
    }

    /** Whether the script reads {@code KEYS} other than by name. */
    default boolean readsKeysByPosition() {
        return false;
    }

    /** Whether the script reads the argument, or the part of an argument, at a {@link ArgumentShape.Value#path}. */
    default boolean readsArgument(List<String> path) {
        return true;
    }

    /** Whether the script takes the map at a path as a table by its keys. Reports a script that leaves that unclear. */
    default boolean readsByKey(List<String> path, Consumer<String> problems) {
        return false;
    }

    /** Whether the application has a converter from the type to text. */
    default boolean hasConverter(ValueType type) {
        return false;
    }

    /** Whether the application has a converter from text to the type. */
    default boolean hasParser(ValueType type) {
        return false;
    }

    /** The type that a {@code Supplier} bean gives. */
    default ResolvableType suppliedType(String bean) {
        return ResolvableType.forClass(Object.class);
    }
}
