/** Tensors on the host and inside generations. */
@NullMarked
package io.berth.impl.tensor;

import org.jspecify.annotations.NullMarked;
