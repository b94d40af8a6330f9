/** Berth for a program with a plain {@code main}. Start at {@link io.berth.embedded.Berth}. */
@NullMarked
package io.berth.embedded;

import org.jspecify.annotations.NullMarked;
