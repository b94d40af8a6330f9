/** Calls an op with arguments from a command line. */
@NullMarked
package io.berth.call.op;

import org.jspecify.annotations.NullMarked;
