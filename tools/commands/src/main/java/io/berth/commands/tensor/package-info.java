/** Tensors as text, and their elements as bytes. */
@NullMarked
package io.berth.commands.tensor;

import org.jspecify.annotations.NullMarked;
