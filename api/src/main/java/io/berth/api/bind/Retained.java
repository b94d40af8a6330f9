package io.berth.api.bind;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a callback that C keeps after the call has returned. It binds on a lease only, and reaches Java until that lease
 * has closed. From then on, calling it does nothing and returns zero. The function pointer stays callable for the life
 * of the process, unless nothing could have kept it.
 *
 * <p>When any callback throws, C sees zero. The exception is rethrown by the bound call in which the callback ran. If a
 * retained callback ran on a thread of the library, it is rethrown by the next call on its lease to return.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface Retained {}
