/** Berth in Karaf's {@code bundle:diag} and {@code bundle:list}. */
@NullMarked
package io.berth.karaf.diag;

import org.jspecify.annotations.NullMarked;
