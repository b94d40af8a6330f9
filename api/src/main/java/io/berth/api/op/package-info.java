/**
 * Tensors, and the ops of a backend that describes itself. Start at {@link io.berth.api.op.Ops}.
 */
@Export
@NullMarked
@Version("1.0.0")
package io.berth.api.op;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
