package io.berth.impl.call.bind;

import io.berth.api.BindException;
import io.berth.api.bind.NullAllowed;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import org.jspecify.annotations.Nullable;

/**
 * A place where a type is used: a parameter, a result or a field. Every error about a value names its site.
 *
 * @param element what carries the site's annotations, if anything does
 */
record Site(String name, @Nullable AnnotatedElement element) {
    boolean has(Class<? extends Annotation> annotation) {
        return element != null && element.isAnnotationPresent(annotation);
    }

    Site inside(String part, AnnotatedElement annotated) {
        return new Site(name + ", " + part, annotated);
    }

    BindException unmappable(String why) {
        return new BindException(name + ": " + why);
    }

    IllegalArgumentException unrepresentable(String why) {
        return new IllegalArgumentException(name + " " + why);
    }

    <T> T required(@Nullable T value) {
        if (value == null) {
            throw new NullPointerException(name + " is null");
        }
        return value;
    }

    /** Returns {@code NULL} if this site allows it. */
    long nullAddress() {
        if (!has(NullAllowed.class)) {
            throw new NullPointerException(name + " is null, and is not marked @NullAllowed");
        }
        return 0;
    }
}
