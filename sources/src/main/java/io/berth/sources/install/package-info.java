/** Changes a prefix atomically, and records what is installed in it. */
@NullMarked
package io.berth.sources.install;

import org.jspecify.annotations.NullMarked;
