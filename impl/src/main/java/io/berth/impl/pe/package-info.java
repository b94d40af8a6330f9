/** Reads Windows DLLs, and patches a copy's imports. */
@NullMarked
package io.berth.impl.pe;

import org.jspecify.annotations.NullMarked;
