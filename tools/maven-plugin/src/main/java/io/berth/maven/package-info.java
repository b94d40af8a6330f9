/** Generates wrappers for ops during a build. */
@NullMarked
package io.berth.maven;

import org.jspecify.annotations.NullMarked;
