/** NumPy's file format. */
@NullMarked
package io.berth.commands.npy;

import org.jspecify.annotations.NullMarked;
