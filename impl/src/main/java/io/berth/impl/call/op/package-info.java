/** Checks op calls against their descriptions, and takes them to an adapter. */
@NullMarked
package io.berth.impl.call.op;

import org.jspecify.annotations.NullMarked;
