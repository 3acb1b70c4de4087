package io.github.redisscripts;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Adds an entry to {@code KEYS}. The method's keys come first, then the keys of the parameters, left to right.
 *
 * <pre>
 * &#64;Key(name = "buyers", value = "sale:{&lt;sku&gt;}:buyers")
 * long count(&#64;Key(name = "stock", value = "sale:{&lt;sku&gt;}:stock") String sku);
 * </pre>
 *
 * <p>On an interface, the annotation declares a named key for all methods. The key is sent only if a method's script
 * reads it. A template over a collection gives one key for each element, and its name is then a Lua array.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD, ElementType.PARAMETER})
@Repeatable(Key.List.class)
public @interface Key {

    /**
     * The key's template. In it, {@code <name>} is a parameter, {@code <order.id>} a property of a parameter,
     * {@code <@tenant>} the value of a {@code Supplier} bean, and {@code ${...}} a configuration property. By default,
     * the key is the parameter's value as it is.
     */
    String value() default "";

    /** The key's name in Lua, as in {@code KEYS.stock}. By default, the parameter's name. */
    String name() default "";

    /** Holds repeated {@code @Key}s; the compiler writes it. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE, ElementType.METHOD, ElementType.PARAMETER})
    @interface List {

        /** The keys, in order. */
        Key[] value();
    }
}
