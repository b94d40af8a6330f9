/** Reads and writes op catalogues as JSON. Exported for Berth's own bundles; it is not API, though the format is. */
@Export
@NullMarked
@Version("1.0.0")
package io.berth.catalogue;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
