/** Runs the measurements, and holds their figures against the targets. */
@NullMarked
package io.berth.bench;

import org.jspecify.annotations.NullMarked;
