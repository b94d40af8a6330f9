/** The one definition of the commands; see {@code BerthCommand}. Exported for Berth's own bundles; it is not API. */
@Export
@NullMarked
@Version("1.0.0")
package io.berth.commands;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
