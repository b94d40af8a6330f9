/** Berth's commands in the Gogo shell. */
@NullMarked
package io.berth.gogo;

import org.jspecify.annotations.NullMarked;
