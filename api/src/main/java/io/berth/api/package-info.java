/**
 * Native libraries as services. Start at {@link io.berth.api.BackendProvider}.
 *
 * <p>A <em>backend</em> is a native library that is published under a name. A <em>generation</em> is one loaded copy of
 * that library; a <em>swap</em> replaces it with the next. A <em>lease</em> holds one generation. Every type here is
 * safe for use by several threads.
 */
@Export
@NullMarked
@Version("1.3.0")
package io.berth.api;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
