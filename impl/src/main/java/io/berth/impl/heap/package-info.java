/** The memory of tensors, which isolated backends see at the same addresses as the container. */
@NullMarked
package io.berth.impl.heap;

import org.jspecify.annotations.NullMarked;
