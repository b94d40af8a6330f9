/** What only native code can do: binding native methods, running {@code JNI_OnLoad}, and redirecting calls. */
@NullMarked
package io.berth.clients.jni;

import org.jspecify.annotations.NullMarked;
