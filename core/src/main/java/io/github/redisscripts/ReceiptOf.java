package io.github.redisscripts;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a method look up the receipt of a {@link RequestId}, by the id and the parameters of its {@linkplain
 * RequestId#key key}. The method runs no script, and writes nothing.
 *
 * <pre>
 * long charge(&#64;RequestId("charge") String order, &#64;Key("wallet:&lt;user&gt;") String user, &#64;Arg long cents);
 *
 * &#64;ReceiptOf("charge")
 * Optional&lt;StoredOutcome&lt;Long&gt;&gt; find(String order, String user);
 * </pre>
 *
 * <p>The parameters have the names and types that they have in the script's method, which must be in the same interface
 * and may have any return shape. The result is an {@code Optional} or a nullable {@link StoredOutcome}. The result is
 * empty if the request has no receipt now. The method blocks, and throws {@link OutcomeUnknownException} if no master
 * answers.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface ReceiptOf {

    /** The {@linkplain RequestId#scope() scope} of the request id. May be a {@code ${...}} property. */
    String value();
}
