/** Builds CMake trees, and tells when they have changed. */
@NullMarked
package io.berth.sources.build;

import org.jspecify.annotations.NullMarked;
