/** Compares what should run with what does, and decides what each backend does next. */
@NullMarked
package io.berth.impl.reconcile;

import org.jspecify.annotations.NullMarked;
