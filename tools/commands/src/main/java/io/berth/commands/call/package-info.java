/** Calls a C function given its prototype and arguments as text. */
@NullMarked
package io.berth.commands.call;

import org.jspecify.annotations.NullMarked;
