package io.berth.api.bind;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Promises that a function is short, so that arrays of numbers may be passed without a copy.
 *
 * <p>While the function runs, the collector cannot, and every thread that needs it waits. So it must return within about
 * a millisecond, never block, and never call Java. A method with a callback does not bind; calling a {@link Retained}
 * callback that the library kept earlier ends the JVM.
 *
 * <p>This takes effect for a backend that is not isolated, unless the method has a struct by value, {@code Object...}, an
 * array of anything but numbers, or a result that is a pointer in C. Before Java 22 it takes up to eight arrays, and needs
 * the runtime's JNI stub. Elsewhere arrays are copied as usual, with the same results.
 *
 * @since 1.1
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Critical {}
