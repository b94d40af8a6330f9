/** Writes typed Java wrappers for the ops of a catalogue. Exported for Berth's own bundles; it is not API. */
@Export
@NullMarked
@Version("1.0.0")
package io.berth.generator;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
