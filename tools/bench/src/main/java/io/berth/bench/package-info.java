/** Measures Berth beside its peers. */
@NullMarked
package io.berth.bench;

import org.jspecify.annotations.NullMarked;
