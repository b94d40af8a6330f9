package io.berth.api.bind;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Names a method's C function, or lets it be absent. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Symbol {
    /** Returns the symbol. The default is the name of the method. */
    String value() default "";

    /**
     * Returns whether the function may be absent. It then does not stop {@code bind} or an upgrade, and a call throws
     * {@link io.berth.api.MissingSymbolException}.
     */
    boolean optional() default false;
}
