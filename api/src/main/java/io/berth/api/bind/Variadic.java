package io.berth.api.bind;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the first parameter that C's {@code ...} takes, so that a variadic function is called with values of declared types.
 * Unlike with {@code Object...}, nothing is boxed.
 *
 * <pre>{@code
 * int curl_easy_setopt(Pointer easy, int option, @Variadic long value);
 * int curl_easy_setopt(Pointer easy, int option, @Variadic String value);
 * }</pre>
 *
 * <p>C promotes what it passes there, so from this parameter on, declare {@code int} in the place of a narrower integer or a
 * {@code boolean}, and {@code double} in the place of {@code float}. The method cannot have {@code Object...} as well.
 *
 * @since 1.2
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface Variadic {}
