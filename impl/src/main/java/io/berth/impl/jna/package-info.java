/** The linker that runs on JNA. */
@NullMarked
package io.berth.impl.jna;

import org.jspecify.annotations.NullMarked;
