/** Maps a private copy into this process, and unmaps it when that is safe. */
@NullMarked
package io.berth.impl.load;

import org.jspecify.annotations.NullMarked;
