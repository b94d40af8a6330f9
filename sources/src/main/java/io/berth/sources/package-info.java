/** Fetches, unpacks and builds sources, and installs them as prefixes. */
@NullMarked
package io.berth.sources;

import org.jspecify.annotations.NullMarked;
