/** Notices that files have changed. Events are hints; only what {@code stat} says counts. */
@NullMarked
package io.berth.impl.watch;

import org.jspecify.annotations.NullMarked;
