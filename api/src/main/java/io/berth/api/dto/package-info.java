/** Snapshots of what the runtime knows. Later versions add fields and constants; text is for people, not parsers. */
@Export
@NullMarked
@Version("1.2.0")
package io.berth.api.dto;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
