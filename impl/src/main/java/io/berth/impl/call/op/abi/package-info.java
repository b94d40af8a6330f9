/** The adapter for {@code berth.h}. It uses the public API alone, as any adapter would. */
@NullMarked
package io.berth.impl.call.op.abi;

import org.jspecify.annotations.NullMarked;
