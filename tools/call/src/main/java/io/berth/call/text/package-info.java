/** Numbers and paths as people type and read them. */
@NullMarked
package io.berth.call.text;

import org.jspecify.annotations.NullMarked;
