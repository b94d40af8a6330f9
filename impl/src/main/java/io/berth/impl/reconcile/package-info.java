/** Compares what should run with what does, and closes the difference. */
@NullMarked
package io.berth.impl.reconcile;

import org.jspecify.annotations.NullMarked;
