/** Tensors as text, and their elements as bytes. */
@NullMarked
package io.berth.call.tensor;

import org.jspecify.annotations.NullMarked;
