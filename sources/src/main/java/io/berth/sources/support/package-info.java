/** Failures, progress, checksums and file trees. */
@NullMarked
package io.berth.sources.support;

import org.jspecify.annotations.NullMarked;
