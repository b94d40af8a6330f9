package io.berth.api.bind;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Places a method in a table of function pointers, for {@link Pointer#bindTable}. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Slot {
    /** Returns the index in the table, counted in pointers from zero. */
    int value();

    /** Returns whether the slot may be {@code NULL}. A call then throws {@link io.berth.api.MissingSymbolException}. */
    boolean optional() default false;
}
