/** Annotations from which bnd writes manifest headers. They are not needed at run time. */
@Export
@NullMarked
@Version("1.2.0")
package io.berth.api.annotation;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
