/**
 * Lets code that loads and calls a library by its own means, such as JNI or JNA, run on a backend.
 *
 * <p>A <em>client</em> is a bundle that a declaration lists in the key {@code clients}. A {@link
 * io.berth.api.client.ClientLinker} gives clients their library, and gets it from the {@link
 * io.berth.api.client.ClientRuntime}. The bundle {@code io.berth.clients} is such a linker, so applications need nothing
 * from this package.
 */
@Export
@NullMarked
@Version("1.0.0")
package io.berth.api.client;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
