/** Loads a private copy, joins it to its adapter, and unmaps it when that is safe. */
@NullMarked
package io.berth.impl.load;

import org.jspecify.annotations.NullMarked;
