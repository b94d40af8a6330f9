package io.berth.api.annotation;

import io.berth.api.BackendDeclaration;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.osgi.annotation.bundle.Requirement;

/**
 * States which versions of a backend the annotated bundle can take. Whichever way it then asks for that name, it gets one of
 * those, and sees no service of another.
 *
 * <pre>{@code
 * @RequireBackend(name = "solver", version = "1.2")
 * package com.example.planner;
 * }</pre>
 *
 * <p>bnd turns it into a requirement in the namespace {@code berth.backend} with {@code effective:=active}, as it does for a
 * service. So Karaf's and bnd's resolvers provide for it, but the framework makes no wire, and a release of the library does
 * not refresh the consumer. A capability that has no version meets it too, and is then judged at run time by its bundle's.
 *
 * @since 1.2
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.TYPE, ElementType.PACKAGE})
@Repeatable(RequireBackend.List.class)
@Requirement(
        namespace = BackendDeclaration.NAMESPACE,
        effective = "active",
        // bnd checks the element "filter" before it has expanded the macros.
        attribute = "filter:=\"(&(name=${#name})(|(!(version=*))${frange;${#version}}))\"")
public @interface RequireBackend {
    /** Returns the backend's name. */
    String name();

    /** Returns a range such as {@code [1.2,1.4)}, or a version, which stands for all from it up to the next major one. */
    String version();

    /** Holds several requirements. */
    @Documented
    @Retention(RetentionPolicy.CLASS)
    @Target({ElementType.TYPE, ElementType.PACKAGE})
    @interface List {
        /** Returns the requirements. */
        RequireBackend[] value();
    }
}
