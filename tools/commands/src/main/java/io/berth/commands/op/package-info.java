/** Calls an op with arguments from a command line. */
@NullMarked
package io.berth.commands.op;

import org.jspecify.annotations.NullMarked;
