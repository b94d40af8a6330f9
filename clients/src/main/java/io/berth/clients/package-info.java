/** Gives unmodified JNI and JNA bundles their library from Berth. This package joins the others to the framework. */
@NullMarked
package io.berth.clients;

import org.jspecify.annotations.NullMarked;
