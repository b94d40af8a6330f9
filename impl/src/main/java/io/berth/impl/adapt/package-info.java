/** Joins adapters to the libraries that they know. */
@NullMarked
package io.berth.impl.adapt;

import org.jspecify.annotations.NullMarked;
