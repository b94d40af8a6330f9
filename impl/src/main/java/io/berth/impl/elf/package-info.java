/** Reads and writes the parts of ELF files that the dynamic loader acts on. */
@NullMarked
package io.berth.impl.elf;

import org.jspecify.annotations.NullMarked;
