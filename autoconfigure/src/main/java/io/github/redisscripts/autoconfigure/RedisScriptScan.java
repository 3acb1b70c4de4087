package io.github.redisscripts.autoconfigure;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.context.annotation.Import;
import org.springframework.core.annotation.AliasFor;

/**
 * Names the packages to scan for {@code @RedisScript} interfaces, in place of the application's own. On a
 * library's auto-configuration it adds its packages, and the application's are still scanned.
 *
 * <pre>
 * &#64;RedisScriptScan("com.example.shared.scripts")
 * &#64;SpringBootApplication
 * class ShopApplication {}
 * </pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Import(ScriptScanner.Explicit.class)
public @interface RedisScriptScan {

    /** The same as {@link #basePackages()}. */
    @AliasFor("basePackages")
    String[] value() default {};

    /**
     * The packages to scan, with their subpackages. If neither this nor {@link #basePackageClasses()} is given, the
     * package of the annotated class is scanned.
     */
    @AliasFor("value")
    String[] basePackages() default {};

    /** Classes whose packages to scan. */
    Class<?>[] basePackageClasses() default {};
}
