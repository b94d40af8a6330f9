/** What a client's rewritten classes call. It is exported for them alone, and is no API. */
@Export
@NullMarked
@Version("1.0.0")
package io.berth.clients.woven;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
