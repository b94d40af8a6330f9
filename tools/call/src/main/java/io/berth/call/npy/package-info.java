/** NumPy's file format. */
@NullMarked
package io.berth.call.npy;

import org.jspecify.annotations.NullMarked;
