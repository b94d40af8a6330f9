/** Downloads. */
@NullMarked
package io.berth.sources.fetch;

import org.jspecify.annotations.NullMarked;
