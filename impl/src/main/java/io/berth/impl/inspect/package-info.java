/** Reads ELF and PE files, and judges a candidate and its dependencies without running any of their code. */
@NullMarked
package io.berth.impl.inspect;

import org.jspecify.annotations.NullMarked;
