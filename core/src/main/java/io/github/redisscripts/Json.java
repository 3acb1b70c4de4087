package io.github.redisscripts;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The value is JSON, written and read by the application's Jackson mapper.
 *
 * <pre>
 * &#64;Json
 * Cart add(&#64;Key String cart, &#64;Arg &#64;Json Item item);
 *
 * List&lt;&#64;Json Job&gt; take(&#64;Key String queue, &#64;Arg int count);
 * </pre>
 *
 * <p>On a method, a parameter or a record component, the whole value is one document, even if it is a list or an array.
 * On a type argument, each element is a document. On the declaration of a class, the annotation applies wherever that
 * class is used.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD, ElementType.PARAMETER, ElementType.RECORD_COMPONENT, ElementType.TYPE_USE
})
public @interface Json {}
