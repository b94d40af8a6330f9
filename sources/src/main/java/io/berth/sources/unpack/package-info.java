/** Reads archives, which are not trusted. */
@NullMarked
package io.berth.sources.unpack;

import org.jspecify.annotations.NullMarked;
