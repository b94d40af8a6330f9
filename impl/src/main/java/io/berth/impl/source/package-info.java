/** Turns the sources of settings and declarations into prefixes. The work is done by another bundle's service. */
@NullMarked
package io.berth.impl.source;

import org.jspecify.annotations.NullMarked;
