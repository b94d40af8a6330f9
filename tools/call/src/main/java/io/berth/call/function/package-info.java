/** Calls a C function given its prototype and arguments as text. */
@NullMarked
package io.berth.call.function;

import org.jspecify.annotations.NullMarked;
