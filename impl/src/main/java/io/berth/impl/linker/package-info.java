/** Chooses the linker for this JVM. */
@NullMarked
package io.berth.impl.linker;

import org.jspecify.annotations.NullMarked;
