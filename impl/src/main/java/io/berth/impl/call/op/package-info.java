/** Op calls: checks them against their descriptions, and holds their tensors. */
@NullMarked
package io.berth.impl.call.op;

import org.jspecify.annotations.NullMarked;
