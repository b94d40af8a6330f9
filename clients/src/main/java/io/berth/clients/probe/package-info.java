/** Runs a library's {@code JNI_OnLoad} against a client's classes in a throw-away JVM. */
@NullMarked
package io.berth.clients.probe;

import org.jspecify.annotations.NullMarked;
