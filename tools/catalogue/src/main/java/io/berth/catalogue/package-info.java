/** Reads and writes op catalogues as JSON. */
@NullMarked
package io.berth.catalogue;

import org.jspecify.annotations.NullMarked;
